// On Linux, Claude Code's sandbox guards names that do not exist by making an empty, read-only file of each, for as
// long as a command runs. They are nobody's work.
import { lstatSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isFolder } from '../store/files'
import { within } from './raw-path'
import type { RawPath } from './raw-path'

const GUARDED =
  /(^|\/)\.(bashrc|bash_profile|zshrc|zprofile|profile|gitconfig|gitmodules|ripgreprc|mcp\.json|vscode|idea|claude(\/[^/]+)?)$/

export function isPlaceholder(folder: string, path: RawPath): boolean {
  if (!GUARDED.test(path)) return false
  const stats = lstatSync(within(folder, path), { throwIfNoEntry: false })
  return Boolean(stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0)
}

export function placeholdersIn(folder: string): string[] {
  if (!isFolder(folder)) return []
  const own = lstatSync(join(folder, '.claude'), { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(join(folder, '.claude')).map((name) => `.claude/${name}`)
    : []
  return [...readdirSync(folder), ...own].filter((path) => isPlaceholder(folder, path))
}

export function removePlaceholders(folder: string): void {
  for (const path of placeholdersIn(folder)) rmSync(join(folder, path), { force: true })
}
