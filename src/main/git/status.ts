import type { Git } from './git'

export interface Status {
  /** Nothing when HEAD is detached. */
  branch?: string
  /** Tracked paths that differ from HEAD, staged or not. */
  changed: string[]
  untracked: string[]
  /** A folder that is ignored as a whole is one entry, without a final slash. */
  ignored: string[]
}

/** How many fields come before the path in each kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 }

export function parseStatus(output: string): Status {
  const status: Status = { changed: [], untracked: [], ignored: [] }
  for (const entry of output.split('\0')) {
    const kind = entry.charAt(0)
    const branch = /^# branch\.head (?!\(detached\)$)(.*)/.exec(entry)?.[1]
    if (branch) status.branch = branch
    const skipped = FIELDS_BEFORE_PATH[kind]
    if (skipped === undefined) continue
    const path = entry.split(' ').slice(skipped).join(' ').replace(/\/$/, '')
    status[kind === '?' ? 'untracked' : kind === '!' ? 'ignored' : 'changed'].push(path)
  }
  return status
}

export async function readStatus(
  git: Git,
  checkout: string,
  encoding: 'utf8' | 'latin1' = 'utf8',
): Promise<Status> {
  const flags = [
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
    '--ignore-submodules=none',
  ]
  return parseStatus((await git(checkout, ['status', ...flags])).bytes.toString(encoding))
}
