import type { Git } from './git'

export interface RefMove {
  commit: string
  /** Such as "commit: Fix login" or "rebase (start): checkout main". */
  why: string
}

/** Where a ref has pointed, newest first. Nothing, if git keeps no such log. */
export async function reflogOf(git: Git, cwd: string, ref: string, most?: number): Promise<RefMove[]> {
  const flags = [
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%H %gs',
    ...(most ? [`--max-count=${most}`] : []),
  ]
  const { text } = await git(cwd, ['log', ...flags, ref, '--'], { allow: [128] })
  return Array.from(text.matchAll(/^(\w+) (.*)$/gm), ([, commit = '', why = '']) => ({ commit, why }))
}
