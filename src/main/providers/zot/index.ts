import type { Environment } from '../../processes/environment'
import { ESCAPE_KEY, LATEST_CONVERSATION, asOperand, option } from '../provider'
import type { Provider } from '../provider'
import { startZotChat } from './chat'
import { probeZot } from './probe'
import { fileOf, zotTranscripts } from './transcript'

function resumeFlags(id: string, env: Environment): string[] {
  const file = id === LATEST_CONVERSATION ? undefined : fileOf(id, env)
  return file ? ['--session', file] : ['--continue']
}

/** Its terminal interface tells nothing of its state, so it shows as unknown. */
export const zot: Provider = {
  id: 'zot',
  name: 'zot',
  kind: 'agent',
  command: 'zot',
  install: 'go install github.com/patriceckhart/zot/cmd/zot@latest',
  markers: ['ZOTCORE_RPC_TOKEN'],
  isSilent: true,
  interruptKeys: [ESCAPE_KEY],
  screen: [],
  transcripts: zotTranscripts,
  probe: probeZot,
  readOnly: { args: () => ['--tools', 'read'] },
  chat: { capabilities: ['images', 'model', 'reasoning', 'compact'], start: startZotChat },

  launch: async ({ resume, model, args, prompt, env }) => ({
    args: [
      ...(resume ? resumeFlags(resume, env) : []),
      ...option('--model', model),
      ...args,
      ...asOperand(prompt),
    ],
    conversationId: resume ?? LATEST_CONVERSATION,
    prefillsPrompt: true,
  }),
}
