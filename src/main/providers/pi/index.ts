import { join } from 'node:path'
import { readHookEvents } from '../hook-events'
import { boxBetweenRules } from '../input-box'
import { ESCAPE_KEY, asOperand, option } from '../provider'
import type { Provider } from '../provider'
import { userHome } from '../user-home'
import { startPiChat } from './chat'
import { commonFlags } from './flags'
import { probePi } from './probe'
import { piTranscripts } from './transcript'

export const pi: Provider = {
  id: 'pi',
  name: 'pi',
  kind: 'agent',
  command: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  oldestTested: '1.10.0',
  signIn: 'pi /login',
  markers: ['PI_CODING_AGENT'],
  imageFlags: (paths) => paths.map((path) => `@${path}`),
  interruptKeys: [ESCAPE_KEY],
  screen: [],
  readInput: (screen) => boxBetweenRules(screen, /^$/),
  readHooks: readHookEvents,
  terminalCapabilities: ['model', 'reasoning', 'clear', 'compact', 'switchMode'],
  chat: {
    capabilities: ['steer', 'images', 'model', 'reasoning', 'compact', 'switchMode', 'rewind'],
    start: startPiChat,
  },

  readOnly: { args: () => ['--tools', 'read,grep,find,ls'] },
  transcripts: piTranscripts,
  probe: probePi,
  configFiles: (env, cwd) =>
    [env.PI_CODING_AGENT_DIR || join(userHome(env), '.pi', 'agent'), join(cwd, '.pi')].flatMap((folder) => [
      join(folder, 'settings.json'),
      join(folder, 'models.json'),
    ]),

  launch: async (request) => ({
    args: [
      ...option('--extension', join(request.installation.scripts, 'pi-extension.js')),
      ...commonFlags(request),
      ...asOperand(request.prompt),
    ],
  }),
}
