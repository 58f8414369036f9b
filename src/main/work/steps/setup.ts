import { z } from 'zod'
import type { Steps } from '../workflow'

const schema = z.object({
  phase: z.enum(['copying', 'running']),
  patterns: z.array(z.string()),
  commands: z.array(z.string()),
})
export type Setup = z.infer<typeof schema>

export interface SetupEnd {
  problem?: string
  isCutOff?: boolean
}

/** One that is cut off is not run again unasked: half of a migration, say, needs a look first. */
export const setupSteps: Steps<Setup, { type: 'done' }, SetupEnd> = {
  kind: 'setup',
  schema,
  step(state, event) {
    switch (event.type) {
      case 'done':
        return state.phase === 'copying' && state.commands.length > 0
          ? { state: { ...state, phase: 'running' } }
          : { result: {} }
      case 'error':
        return { result: { problem: event.reason } }
      case 'restarted':
        return { result: { problem: 'It was cut off when Muster ended.', isCutOff: true } }
      case 'paused':
        return { result: { problem: 'It was stopped.', isCutOff: true } }
      default:
        return { state }
    }
  },
  plan: () => 'perform',
  describe: ({ phase }) => ({
    text: phase === 'copying' ? 'Copying files for its set-up.' : 'Running its set-up.',
  }),
}
