import { someOf } from '@shared/text'
import type { Processes } from '../../processes/processes'

export interface Lack {
  problem: string
  fix?: string
}

const LINUX_PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' }

/** Why this system has no sandbox, as far as can be told without trying one. */
export async function lackOf(
  platform: NodeJS.Platform,
  find: (name: string) => ReturnType<Processes['find']>,
): Promise<Lack | undefined> {
  if (platform === 'darwin') return undefined
  if (platform !== 'linux')
    return {
      problem: 'The sandbox needs macOS or Linux.',
      fix: 'Add WSL 2 or another Linux machine as a host, and run the task there.',
    }
  const missing: string[] = []
  for (const [program, name] of Object.entries(LINUX_PACKAGES)) if (!(await find(program))) missing.push(name)
  if (missing.length === 0) return undefined
  return {
    problem: `The sandbox needs ${someOf(missing, 3)}.`,
    fix: `Install ${missing.length === 1 ? 'it' : 'them'}, as with: sudo apt install ${missing.join(' ')}`,
  }
}

export const lackFromTrial = (output: string): Lack => ({
  problem: `The sandbox does not start here: ${output}`,
  fix: /namespace|uid.map|RTM_NEWADDR|not permitted|permission denied/i.test(output)
    ? 'It needs user namespaces. Ubuntu allows them to bwrap through an AppArmor profile, and a container has to be given them.'
    : undefined,
})
