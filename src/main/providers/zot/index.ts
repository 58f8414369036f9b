import { ESCAPE_KEY, LATEST_CONVERSATION, asOperand, option } from '../provider'
import type { Provider } from '../provider'
import { startZotChat } from './chat'
import { probeZot } from './probe'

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
  probe: probeZot,
  chat: { capabilities: ['images', 'model', 'reasoning', 'compact'], start: startZotChat },

  launch: async ({ resume, model, args, prompt }) => ({
    args: [...(resume ? ['--continue'] : []), ...option('--model', model), ...args, ...asOperand(prompt)],
    conversationId: LATEST_CONVERSATION,
    prefillsPrompt: true,
  }),
}
