import { z } from 'zod'
import type { Tool } from './tool'

const envSchema = z.record(z.string(), z.string())
/** With either, mise would trust a file without asking. */
const WITHOUT_CONSENT = { CI: null, MISE_YES: null }

/**
 * It is only ever asked in the user's own folder. Its trust is in a path and not in a text, and newer releases
 * extend it to every worktree, so there it would run whatever an agent had written.
 */
export const mise: Tool = {
  name: 'mise',
  files: [
    'mise.toml',
    'mise.local.toml',
    '.mise.toml',
    '.mise.local.toml',
    'mise/config.toml',
    '.mise/config.toml',
    '.config/mise.toml',
    '.config/mise/config.toml',
    '.config/mise/conf.d',
    '.tool-versions',
  ],
  marker: '__MISE_DIFF',
  async load(ask, { source }) {
    const { passed, stdout, remarks } = await ask(source, ['env', '--json'], WITHOUT_CONSENT)
    const lines = remarks
      .filter((line) => !/MISE_VERBOSE|mise ERROR Version:/.test(line))
      .map((line) => line.replace(/^mise (ERROR|WARN) +/, ''))
    if (!passed && lines.some((line) => line.includes('not trusted')))
      return {
        changes: {},
        problem: `The configuration of ${source} is not trusted, so it was not loaded. Read it, then run "mise trust" there.`,
      }
    if (!passed) throw new Error(lines.join(' '))
    return {
      changes: envSchema.parse(JSON.parse(stdout)),
      problem: lines.find((line) => /^(missing:|Failed to resolve)/.test(line)),
    }
  },
}
