// Muster's git runs as the user, in folders that a sandbox writes to. Two things there can make it run a program.
import { existsSync, mkdirSync, mkdtempSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { quotePosix } from '@shared/text'
import { fields } from '../../git/git'
import type { Git, GitOptions } from '../../git/git'
import { hookFolderOf } from '../../git/hooks'
import { commonDirOf, gitFolderOf, requireGitFolder } from '../../git/worktree'
import { removeFolder, replaceFile } from '../../store/files'
import { isWithin } from '../../store/paths'
import { ORDER_VARIABLE } from './order'
import type { Checkout, Sandboxes } from './sandboxes'

/** The hooks that each command is to run. No other runs at all. */
const HOOKS_OF: Record<string, string[]> = {
  commit: ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'],
  hook: ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-checkout', 'post-merge'],
  push: ['pre-push'],
}
/** These ask about hooks, and run none. */
const ONLY_ASK = ['rev-parse', 'config']
/** These run git in each nested repository that the index names, under that repository's own configuration. */
const LOOK_INTO_NESTED =
  /^(status|add|commit|diff|diff-files|diff-index|submodule|stash|merge|rebase|checkout|switch)$/
const STAY_OUTSIDE = /^--(ignore-submodules=(dirty|all)|cached)$/
const NO_RECURSION = ['submodule.recurse', 'fetch.recurseSubmodules', 'push.recurseSubmodules'].flatMap(
  (name) => ['-c', `${name}=false`],
)

const withHooksIn = (folder: string): string[] => ['-c', `core.hooksPath=${folder}`, ...NO_RECURSION]

/** A real submodule keeps its git folder in the repository's, where a sandbox cannot write. */
export const isForeign = (root: string, folder: string): boolean =>
  existsSync(join(folder, '.git')) && !isWithin(commonDirOf(root), gitFolderOf(folder) ?? folder)

async function meetsForeignRepository(
  git: Git,
  { root }: Checkout,
  cwd: string,
  { verb, args, env }: Pick<GitOptions, 'env'> & { verb: string; args: string[] },
): Promise<boolean> {
  for (let folder = cwd; folder !== root; folder = dirname(folder))
    if (isForeign(root, folder) || existsSync(join(folder, 'HEAD'))) return true
  if (!LOOK_INTO_NESTED.test(verb) || args.some((arg) => STAY_OUTSIDE.test(arg))) return false
  const nested = fields(
    await git(cwd, ['ls-files', '-z', '--stage', '--', ':/'], {
      env: { ...env, GIT_LITERAL_PATHSPECS: '0' },
    }),
  )
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => join(cwd, entry.slice(entry.indexOf('\t') + 1)))
  for (const folder of nested.filter((one) => existsSync(join(one, '.git'))))
    if (await meetsForeignRepository(git, { root, taskId: '' }, folder, { verb, args })) return true
  return false
}

/** A git that, in a sandboxed task's folders, runs hooks and nested repositories in its sandbox. */
export function guarded(git: Git, sandboxes: Sandboxes): Git {
  async function withSandboxedHooks(
    checkout: Checkout,
    names: string[],
    ...[cwd, args, options]: Parameters<Git>
  ): ReturnType<Git> {
    const { root, taskId } = checkout
    const HOOKS = await hookFolderOf(
      (where, asked, own) => git(where, asked, { ...own, env: options?.env }),
      cwd,
    )
    const present = names.filter((name) => existsSync(join(HOOKS, name)))
    if (present.length === 0) return git(cwd, [...withHooksIn('/dev/null'), ...args], options)

    const parent = sandboxes.folderOf(taskId)
    mkdirSync(parent, { recursive: true })
    const OWN = mkdtempSync(join(parent, 'hooks-'))
    try {
      const places = { GIT: await sandboxes.gitProgram(), ROOT: root, OWN, HOOKS }
      const hook = { ...places, RECORD: requireGitFolder(root), COMMON: commonDirOf(root) }
      const order = { ...(await sandboxes.orderFor(checkout, root, {})), hook }
      const runner = sandboxes.runner.map(quotePosix).join(' ')
      for (const name of present) {
        // Git passes over a hook that is not executable.
        const lines = [
          '#!/bin/sh',
          `[ -x ${quotePosix(join(HOOKS, name))} ] || exit 0`,
          `NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${runner} ${name} "$@"`,
        ]
        replaceFile(join(OWN, name), `${lines.join('\n')}\n`, 0o700)
      }
      const env = { ...options?.env, [ORDER_VARIABLE]: JSON.stringify(order) }
      return await git(cwd, [...withHooksIn(OWN), ...args], { ...options, env })
    } finally {
      await removeFolder(OWN)
    }
  }

  return async (cwd, args, options) => {
    const checkout = sandboxes.checkoutAround(cwd)
    const verb = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c') ?? ''
    if (!checkout || !gitFolderOf(checkout.root)) return git(cwd, args, options)
    if (await meetsForeignRepository(git, checkout, cwd, { verb, args, env: options?.env })) {
      const order = await sandboxes.orderFor(checkout, cwd, {})
      const env = { ...options?.env, ELECTRON_RUN_AS_NODE: '1', [ORDER_VARIABLE]: JSON.stringify(order) }
      return git(cwd, args, { ...options, env, through: sandboxes.runner })
    }
    if (ONLY_ASK.includes(verb)) return git(cwd, args, options)
    const names = HOOKS_OF[verb]
    return names
      ? withSandboxedHooks(checkout, names, cwd, args, options)
      : git(cwd, [...withHooksIn('/dev/null'), ...args], options)
  }
}
