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

/** Begins the entry of a move that made several commits at once, and is followed by their ids. */
export const UPDATED = 'muster: updated'

/** Whether a move of a checkout's HEAD made its commit there, as opposed to taking it from elsewhere. */
export const isMadeHere = ({ why }: RefMove): boolean =>
  /^(commit|cherry-pick|revert|am\b|muster: updated \w|rebase: |(rebase|pull).*\((pick|reword|edit|squash|fixup|continue|merge)\): |(merge|pull).*: Merge made)/.test(
    why,
  )

export const commitsMadeBy = (moves: RefMove[]): Set<string> =>
  new Set(
    moves
      .filter(isMadeHere)
      .flatMap(({ commit, why }) => (why.startsWith(UPDATED) ? why.split(' ').slice(2) : commit)),
  )
