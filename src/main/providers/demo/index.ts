import { join } from 'node:path'
import { ESCAPE_KEY } from '../provider'
import type { Provider } from '../provider'

/** The scripted agent behind "Try a demo". It runs on Muster's own runtime. */
export const demo: Provider = {
  id: 'demo',
  name: 'Demo agent',
  kind: 'agent',
  isBundled: true,
  interruptKeys: [ESCAPE_KEY],
  screen: [],

  launch: async ({ installation, prompt }) => ({
    args: [join(installation.scripts, 'demo-agent.js'), ...(prompt ? [prompt] : [])],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  }),
}
