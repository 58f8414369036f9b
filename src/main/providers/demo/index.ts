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

  async launch(request) {
    const { installation, prompt = '' } = request
    const script = join(installation.scripts, 'demo-agent.js')
    const env = { ELECTRON_RUN_AS_NODE: '1', MUSTER_DEMO_PROMPT: prompt }
    if (process.platform !== 'win32') return { args: [script], env }
    // Windows gives Electron no console, so it is started by a program whose console it can join.
    return {
      executable: request.writeFile('demo.cmd', '@"%MUSTER_DEMO_RUNTIME%" "%MUSTER_DEMO_SCRIPT%"\r\n'),
      args: [],
      env: { ...env, MUSTER_DEMO_RUNTIME: installation.executable, MUSTER_DEMO_SCRIPT: script },
    }
  },
}
