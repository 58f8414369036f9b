import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import {
  NPM_LOCKS,
  hasLocalPackages,
  ownInstallScripts,
  packagesWithScripts,
  readLock,
  readManifest,
} from '../packages/npm-files'
import type { Manifest } from '../packages/npm-files'
import { withPort } from './folder'
import type { Folder, Toolchain } from './folder'

/** npm comes last: beside another's lock file, its own is mostly left over from a slip. */
const LOCKS = {
  pnpm: ['pnpm-lock.yaml'],
  bun: ['bun.lock', 'bun.lockb'],
  yarn: ['yarn.lock'],
  npm: NPM_LOCKS,
}
type Manager = keyof typeof LOCKS
const MANAGERS = Object.keys(LOCKS) as Manager[]

/** Each of these asks the registry, and tells an agent nothing. */
const QUICKLY = '--no-audit --no-fund'
const NO_TEST = /no test specified/
const WATCHES = /--watch(All)?(?![\w=-])|\bnodemon\b/
const TAKES_PORT_FLAG =
  /^(vite( dev| serve)?|astro dev|ng serve|webpack serve|wrangler dev)( +--?\w[^&|;]*)?$/

/** The way up to the folder whose lock file covers this one. */
function workspaceOf(folder: Folder): string {
  const depth = relative(folder.root, folder.path).split(sep).filter(Boolean).length
  const ways = Array.from({ length: depth + 1 }, (_, levels) => '../'.repeat(levels))
  const isRoot = (up: string): boolean =>
    !up || folder.has(`${up}pnpm-workspace.yaml`) || Boolean(readManifest(join(folder.path, up)).workspaces)
  const isLocked = (up: string): boolean =>
    MANAGERS.some((name) => LOCKS[name].some((lock) => folder.has(up + lock)))
  return ways.find((up) => isLocked(up) && isRoot(up)) ?? ''
}

function managerOf(folder: Folder, up: string, { packageManager }: Manifest): Manager {
  const having = (has: (name: string) => boolean): Manager | undefined =>
    MANAGERS.find((name) => LOCKS[name].some((lock) => has(up + lock)))
  return (
    MANAGERS.find((name) => packageManager?.trim().startsWith(`${name}@`)) ??
    having(folder.has) ??
    having((name) => existsSync(join(folder.path, name))) ??
    'npm'
  )
}

/** With the scripts in commands of their own, the unpacking can be shared between worktrees. */
function npmCi({ path, platform }: Folder, manifest: Manifest): string[] {
  const [lock, whole] = [readLock(path), [`npm ci ${QUICKLY}`]]
  if (!lock || hasLocalPackages(manifest, lock)) return whole
  const [own, packages] = [ownInstallScripts(manifest), packagesWithScripts(lock, platform)]
  // `npm rebuild` fails with an optional package that does not build, where `npm ci` leaves it out.
  const mayFail = packages.some(({ optional, os }) => optional && !os)
  if (mayFail || own.length + packages.length === 0 || own.some((name) => name !== 'prepare')) return whole
  return [`npm ci --ignore-scripts ${QUICKLY}`, 'npm rebuild', ...own.map((name) => `npm run ${name}`)]
}

/** None writes a lock file, which would show as the task's work. */
function installOf(folder: Folder, manager: Manager, up: string, manifest: Manifest): string[] {
  const isLocked = LOCKS[manager].some((lock) => folder.has(up + lock))
  const isModernYarn = folder.has(`${up}.yarnrc.yml`) || /^yarn@(?!1\.)/.test(manifest.packageManager ?? '')
  if (manager === 'npm' && isLocked) return npmCi(folder, manifest)
  if (manager === 'npm') return [`npm install --no-package-lock ${QUICKLY}`]
  if (manager === 'yarn' && isModernYarn) return [isLocked ? 'yarn install --immutable' : 'yarn install']
  if (isLocked) return [`${manager} install --frozen-lockfile`]
  return [`${manager} install ${manager === 'bun' ? '--no-save' : '--no-lockfile'}`]
}

export const javascript: Toolchain = (folder) => {
  if (!folder.has('package.json')) return undefined
  const up = workspaceOf(folder)
  const [own, workspace] = [readManifest(folder.path), readManifest(join(folder.path, up))]
  const manager = managerOf(folder, up, workspace)
  const textOf = (name: string): string =>
    [own.scripts?.[name]].find((text) => typeof text === 'string') ?? ''
  const separator = manager === 'npm' ? ' --' : ''
  const call = (name: string, flags?: string): string =>
    // `bun test` is bun's own runner, and not the script.
    `${manager}${manager !== 'bun' && /^(test|start)$/.test(name) ? '' : ' run'} ${name}${flags ? `${separator} ${flags}` : ''}`

  const ends = (name: string): boolean =>
    Boolean(textOf(name).trim()) && !NO_TEST.test(textOf(name)) && !WATCHES.test(textOf(name))
  const once = (name: string): string => {
    if (/^(react-scripts|craco) test(?!.*--watch)/.test(textOf(name))) return call(name, '--watchAll=false')
    return call(name, /^ng test(?!.*-watch)/.test(textOf(name)) ? '--watch=false' : undefined)
  }
  const serve = (name: string): string =>
    TAKES_PORT_FLAG.test(textOf(name).trim()) && !textOf(name).includes('--port')
      ? call(name, '--port $MUSTER_PORT')
      : withPort(call(name))
  const firstOf = (names: string[], fits: (name: string) => unknown): string[] =>
    names.filter(fits).slice(0, 1)

  return {
    setup: installOf(folder, manager, up, workspace),
    check: [
      ...firstOf(['typecheck', 'type-check'], ends),
      ...firstOf(['test', 'test:ci', 'check'], ends),
    ].map(once),
    run: firstOf(['dev', 'start', 'serve'], textOf).map(serve),
  }
}
