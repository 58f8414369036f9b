import type { Git } from './git'

/** Muster's own commits need no identity or signing key of the user's. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'Muster',
  GIT_AUTHOR_EMAIL: 'muster@localhost',
  GIT_COMMITTER_NAME: 'Muster',
  GIT_COMMITTER_EMAIL: 'muster@localhost',
}

export async function commitTree(
  git: Git,
  cwd: string,
  tree: string,
  message: string,
  parents: string[] = [],
): Promise<string> {
  const args = [
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    message,
    ...parents.flatMap((parent) => ['-p', parent]),
    tree,
  ]
  return (await git(cwd, args, { env: IDENTITY })).text
}

export async function emptyCommit(git: Git, cwd: string): Promise<string> {
  return commitTree(git, cwd, (await git(cwd, ['mktree'], { input: '' })).text, 'Start')
}
