import { isShellName } from '../processes/spare-list'
import type { ProcessInfo, ProcessSystem } from '../processes/system'

export interface Job {
  pid: number
  argv: string[]
}

/** What holds a shell's terminal: a job, the prompt (null), or nothing that this system can tell (undefined). */
export async function foregroundJob(
  system: ProcessSystem,
  shellPid: number,
  shellName: string,
): Promise<Job | null | undefined> {
  const shell = await system.find(shellPid)
  const group = shell?.foregroundGroup
  if (!shell || group === undefined || group <= 0) return undefined

  const asJob = (info: ProcessInfo): Job => ({ pid: group, argv: info.argv() })
  if (group === shell.group) {
    // After `exec`, another program has the shell's pid.
    const isStillShell = isShellName(shell.name) || shellName.startsWith(shell.name)
    return isStillShell ? null : asJob(shell)
  }
  // The first command of a pipeline may already have finished.
  const member = (await system.find(group)) ?? (await system.list()).find((info) => info.group === group)
  return member && asJob(member)
}
