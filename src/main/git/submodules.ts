import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { asWarning, messageOf } from '@shared/errors'
import { fields } from './git'
import type { Git } from './git'

const FETCH_TIMEOUT_MS = 120_000

const isCheckout = (folder: string): boolean => existsSync(join(folder, '.git'))

async function declaredSubmodules(git: Git, checkout: string): Promise<{ name: string; path: string }[]> {
  if (!existsSync(join(checkout, '.gitmodules'))) return []
  const listing = await git(
    checkout,
    ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'],
    { allow: [1, 128] },
  )
  return fields(listing).flatMap((entry) => {
    const [, name, path] = /^submodule\.(.*)\.path\n(.*)$/s.exec(entry) ?? []
    return name && path && !path.split(/[\\/]/).includes('..') ? { name, path } : []
  })
}

/**
 * Checks out a new worktree's submodules, and returns warnings. Each is cloned from the copy in `source`,
 * the project's own checkout, so it needs no network and no address from .gitmodules is trusted anew.
 */
export async function populateSubmodules(
  git: Git,
  worktree: string,
  source: string,
  isTrusted = (_copy: string): boolean => true,
): Promise<string[]> {
  const warnings: string[] = []
  for (const { name, path } of await declaredSubmodules(git, worktree)) {
    const [copy, target] = [join(source, path), join(worktree, path)]
    if (!existsSync(target)) continue
    if (!isCheckout(copy) || !isTrusted(copy)) {
      warnings.push(
        `The submodule ${path} is empty, as it is in the project. Run "git submodule update --init" to fetch it.`,
      )
      continue
    }
    const update = ['--literal-pathspecs', 'submodule', '--quiet', 'update', '--checkout', '--', path]
    const settings = {
      'protocol.file.allow': 'always',
      [`submodule.${name}.url`]: copy,
      [`submodule.${name}.active`]: 'true',
    }
    try {
      const fromCopy = await git(worktree, update, { allow: [1, 128], env: configEnvironment(settings) })
      const origin = await git(copy, ['config', '--get', 'remote.origin.url'], { allow: [1] })
      if (origin.text && isCheckout(target))
        await git(target, ['config', '--', 'remote.origin.url', origin.text])
      // The project's copy can lack the commit that this branch wants.
      if (fromCopy.code !== 0) await git(worktree, update, { timeoutMs: FETCH_TIMEOUT_MS })
      warnings.push(...(await populateSubmodules(git, target, copy, isTrusted)))
    } catch (error) {
      warnings.push(asWarning(`The submodule ${path} could not be checked out. ${messageOf(error)}`, error))
    }
  }
  return warnings
}

/** Unlike `-c`, these variables keep a key that holds "=" in one piece. */
export function configEnvironment(settings: Record<string, string>): Record<string, string> {
  const entries = Object.entries(settings)
  const pairs = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(entries.length) }
}
