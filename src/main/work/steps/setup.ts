import { z } from 'zod'
import { isNpmCi } from '../../tasks/setup/packages/pure-install'
import type { Steps } from '../workflow'

const schema = z.object({
  phase: z.enum(['copying', 'installing', 'running']),
  patterns: z.array(z.string()),
  commands: z.array(z.string()),
})
export type Setup = z.infer<typeof schema>

/** `isInstalled`: the first command's work is done. */
export interface SetupEvent {
  type: 'done'
  isInstalled?: boolean
}

export interface SetupEnd {
  problem?: string
  isCutOff?: boolean
}

/** One that is cut off is not run again unasked: half of a migration, say, needs a look first. */
export const setupSteps: Steps<Setup, SetupEvent, SetupEnd> = {
  kind: 'setup',
  schema,
  step(state, event) {
    switch (event.type) {
      case 'done': {
        const commands = state.commands.slice(event.isInstalled ? 1 : 0)
        if (state.phase === 'running' || commands.length === 0) return { result: {} }
        const phase = state.phase === 'copying' && isNpmCi(commands[0]) ? 'installing' : 'running'
        return { state: { ...state, commands, phase } }
      }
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
