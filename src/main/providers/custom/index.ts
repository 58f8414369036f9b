import { startAcp } from '../acp'
import { readHookEvents } from '../hook-events'
import { CTRL_C } from '../provider'
import type { Provider } from '../provider'
import { NUMBERED_MENU } from '../screen-rules'

/** Any other program. It may report through OSC 7501, hooks, or the title marks that agents share. */
export const custom: Provider = {
  id: 'custom',
  name: 'Custom command',
  kind: 'custom',
  interruptKeys: [CTRL_C],
  screen: [NUMBERED_MENU],

  readTitle(title) {
    if (/^[^\w]*Action Required/.test(title)) return { activity: 'waiting' }
    if (/^[◐-◓✦\u2801-\u28ff] /.test(title)) return { activity: 'busy' }
    return /^[✳◇] /.test(title) ? { activity: 'idle', orWaiting: true } : null
  },
  readHooks: readHookEvents,
  chat: { capabilities: [], start: (request) => startAcp(request, { args: request.args }) },

  launch: async ({ args, prompt }) => ({ args: prompt ? [...args, prompt] : args }),
}
