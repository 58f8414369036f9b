import { basename } from 'node:path'
import { MusterError } from '@shared/errors'
import { CTRL_C } from '../provider'
import type { Provider } from '../provider'

export const shell: Provider = {
  id: 'shell',
  name: 'Shell',
  kind: 'shell',
  interruptKeys: [CTRL_C],
  screen: [],

  async launch({ installation, args, prompt }) {
    if (prompt)
      throw new MusterError('invalid', 'A shell takes no prompt. Choose an agent, or write to its terminal.')
    // Terminals on macOS open login shells, and users' files count on it.
    const isLogin =
      installation.processes.trees.system.platform === 'darwin' &&
      !basename(installation.executable).startsWith('pwsh')
    return { args: args.length === 0 && isLogin ? ['-l'] : args }
  },
}
