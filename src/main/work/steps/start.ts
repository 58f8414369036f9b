import { z } from 'zod'
import { methods } from '@shared/contract'
import type { Steps } from '../workflow'

const schema = z.object({
  phase: z.enum(['checkout', 'setup', 'agent']),
  setup: z.enum(['run', 'skip', 'none']),
  /** Its id is chosen beforehand, so that a repeat can tell whether it has been started. */
  agent: z
    .object({
      id: z.string(),
      params: methods['sessions.create'].params,
      images: z.array(z.string()).optional(),
      parentId: z.string().optional(),
      depth: z.number().optional(),
    })
    .optional(),
  problem: z.string().optional(),
  output: z.string().optional(),
})
export type Start = z.infer<typeof schema>

const DOING = {
  checkout: 'Checking out its files.',
  setup: 'Getting it ready.',
  agent: 'Starting its agent.',
}
const FAILED = {
  checkout: 'Its files could not be checked out.',
  setup: 'Its set-up did not start.',
  agent: 'Its agent did not start.',
}

export const startSteps: Steps<Start, { type: 'done' }, true> = {
  kind: 'start',
  schema,
  step(state, event) {
    if (event.type === 'error') return { state: { ...state, problem: event.reason, output: event.output } }
    if (event.type === 'resumed') return { state: { ...state, problem: undefined, output: undefined } }
    if (event.type !== 'done') return { state }
    if (state.phase === 'agent') return { result: true }
    return { state: { ...state, phase: state.phase === 'checkout' ? 'setup' : 'agent' } }
  },
  plan: ({ problem }) => (problem === undefined ? 'perform' : 'wait'),
  describe: ({ phase, problem, output }) =>
    problem === undefined
      ? { text: DOING[phase] }
      : { text: `${FAILED[phase]} ${problem}`, hasFailed: true, output },
}
