import { z } from 'zod'
import { methods } from '@shared/contract'
import type { Steps } from '../workflow'

const schema = z.object({
  /** A task in the backlog is `waiting`, and gets its branch and folder in `place`. */
  phase: z.enum(['waiting', 'place', 'checkout', 'setup', 'agent']),
  where: methods['tasks.create'].params.pick({ inPlace: true, branch: true, worktree: true }).optional(),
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
export type StartEvent = { type: 'done' } | { type: 'launch' }

const NEXT = { waiting: 'waiting', place: 'checkout', checkout: 'setup', setup: 'agent' } as const
const DOING = {
  waiting: 'Waiting in the backlog.',
  place: 'Making its branch.',
  checkout: 'Checking out its files.',
  setup: 'Getting it ready.',
  agent: 'Starting its agent.',
}
const FAILED = {
  waiting: '',
  place: 'It could not start.',
  checkout: 'Its files could not be checked out.',
  setup: 'Its set-up did not start.',
  agent: 'Its agent did not start.',
}

export const startSteps: Steps<Start, StartEvent, true> = {
  kind: 'start',
  schema,
  step(state, event) {
    if (event.type === 'error') return { state: { ...state, problem: event.reason, output: event.output } }
    if (event.type === 'resumed') return { state: { ...state, problem: undefined, output: undefined } }
    if (event.type === 'launch' && state.phase === 'waiting') return { state: { ...state, phase: 'place' } }
    if (event.type !== 'done') return { state }
    if (state.phase === 'agent') return { result: true }
    return { state: { ...state, phase: NEXT[state.phase] } }
  },
  plan: ({ phase, problem }) => (problem === undefined && phase !== 'waiting' ? 'perform' : 'wait'),
  describe: ({ phase, problem, output }) =>
    problem === undefined
      ? { text: DOING[phase], isDormant: phase === 'waiting' }
      : { text: `${FAILED[phase]} ${problem}`, hasFailed: true, output },
}
