import type { Git } from './git'

export interface Draft {
  tree: string
  parents: string[]
  message: string
  /** For a commit that repeats somebody's earlier one. */
  author?: { name: string; email: string; date: string }
}

/** Makes a commit that no branch has yet, in the user's name, and signed if theirs are. No hook runs. */
export async function commitAsUser(
  git: Git,
  cwd: string,
  { tree, parents, message, author }: Draft,
): Promise<string> {
  const signs = (await git(cwd, ['config', '--bool', 'commit.gpgSign'], { allow: [1] })).text === 'true'
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent]), tree]
  const env = author && {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: author.date,
  }
  return (await git(cwd, args, { input: `${message.trim()}\n`, env })).text
}
