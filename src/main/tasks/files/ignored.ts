// Ignored stays ignored. When a change of files takes away an ignore rule, what the rule covered is pinned: listed
// in an excludes file that git reads for that one checkout. So it also holds for an agent's own `git add`.
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { MusterError } from '@shared/errors'
import { plural } from '@shared/text'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { includeKeyFor } from '../../git/hooks'
import { asInput, foldersOf, rawFields, readable, within } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { readStatus } from '../../git/status'
import { gitFolderOf, requireGitFolder } from '../../git/worktree'
import type { Processes } from '../../processes/processes'
import { removeFolder, replaceFile } from '../../store/files'
import { childrenOf, stampIn } from './moves'
import type { Move } from './moves'
import type { Stage } from './stage'

const PINS = 'muster-ignored.json'
const EXCLUDES = 'muster-ignored'
const CONFIG = 'muster-ignored.config'
const FINE_PINS = 500
/** Git tries every pin on every file. */
const MOST_PINS = 2000

export class WouldExpose extends MusterError {}

export interface PinTools {
  git: Git
  processes: Processes
  scratchFolder: string
}
/** The ignore files that are about to change, with their new content. */
export type Rules = Map<RawPath, Buffer | undefined>

export const isRulesFile = (path: RawPath): boolean => /(^|\/)\.gitignore$/.test(path)

const escaped = (path: string): string => path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')
export const patternFor = (path: RawPath): string => `/${escaped(path)}`
const isFolderIn = (root: string, path: RawPath): boolean =>
  !stampIn(root, path) && fs.existsSync(within(root, path))

/** Git follows no link to an ignore file. */
function readRules(root: string, path: RawPath): Buffer | undefined {
  const file = within(root, path)
  return stampIn(root, path) && fs.lstatSync(file).isFile() ? fs.readFileSync(file) : undefined
}

async function checkIgnore(
  git: Git,
  cwd: string,
  args: string[],
  paths: RawPath[],
  env = {},
): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set()
  // The prefix keeps a name from being read as a pathspec.
  const input = asInput(paths.map((path) => `./${path}`))
  const result = await git(cwd, [...args, '-z', '--stdin'], { input, env, allow: [1] })
  return new Set(rawFields(result).map((path) => path.slice(2)))
}

/** Those of a checkout's present files that git ignores. */
export const ignoredNow = (git: Git, root: string, paths: RawPath[]): Promise<Set<RawPath>> =>
  checkIgnore(git, root, ['check-ignore'], paths)

/** Those of a checkout's paths that would be ignored under other rules. Git is asked in a folder with just the rules. */
export async function ignoredUnder(
  { git, scratchFolder }: PinTools,
  root: string,
  rules: Rules,
  paths: RawPath[],
  excludesFile?: string,
): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set()
  const model = join(scratchFolder, `rules-${randomUUID()}`)
  try {
    const folders = [
      '',
      ...paths.flatMap((path) => [...foldersOf(path), ...(isFolderIn(root, path) ? [path] : [])]),
    ]
    for (const folder of new Set(folders)) {
      const file = folder ? `${folder}/.gitignore` : '.gitignore'
      const content = rules.has(file) ? rules.get(file) : readRules(root, file)
      fs.mkdirSync(within(model, folder), { recursive: true })
      if (content) fs.writeFileSync(within(model, file), content)
    }
    const settings = excludesFile ? ['-c', `core.excludesFile=${excludesFile}`] : []
    const env = { GIT_DIR: requireGitFolder(root), GIT_WORK_TREE: model }
    return await checkIgnore(
      git,
      model,
      [...settings, '-c', 'core.fsmonitor=false', 'check-ignore', '--no-index'],
      paths,
      env,
    )
  } finally {
    await removeFolder(model)
  }
}

function pinsOf(root: string): RawPath[] | undefined {
  const file = join(gitFolderOf(root) ?? root, PINS)
  return fs.existsSync(file) ? (JSON.parse(fs.readFileSync(file, 'utf8')) as RawPath[]) : undefined
}

/** Git reads only one such file, so the pins' has a copy of the user's. */
async function usersExcludesFile({ git, processes }: PinTools, root: string): Promise<string> {
  const listing = await git(root, ['config', '-z', '--path', '--get-all', 'core.excludesFile'], {
    allow: [1],
  })
  const { XDG_CONFIG_HOME: settings, HOME: home } = (await processes.environment()).env
  // Git heeds `HOME` on Windows too.
  const usual = join(settings || join(home || homedir(), '.config'), 'git', 'ignore')
  return fields(listing).findLast((file) => !file.endsWith(EXCLUDES)) ?? usual
}

/** Takes out of a repository's configuration the includes of checkouts that have gone, or have no pins any more. */
export async function dropStaleIncludes(git: Git, commonDir: string): Promise<void> {
  const listing = await git(
    commonDir,
    ['config', '--local', '-z', '--get-regexp', '^includeif\\..*\\.path$', `${CONFIG}$`],
    {
      allow: [1],
    },
  )
  for (const [key = '', file = ''] of fields(listing).map((entry) => entry.split('\n')))
    if (!fs.existsSync(file))
      await git(
        commonDir,
        ['config', '--local', '--remove-section', key.replace(/^includeif(.*)\.path$/, 'includeIf$1')],
        { allow: [128] },
      )
}

export const hasPins = (gitFolder: string): boolean => fs.existsSync(join(gitFolder, PINS))

async function writePins(git: Git, root: string, pins: RawPath[], usersFile: string): Promise<void> {
  const gitFolder = fs.realpathSync.native(requireGitFolder(root)).replaceAll('\\', '/')
  const [list, excludes, config] = [
    `${gitFolder}/${PINS}`,
    `${gitFolder}/${EXCLUDES}`,
    `${gitFolder}/${CONFIG}`,
  ]
  if (pins.length === 0) {
    for (const file of [config, excludes]) fs.rmSync(file, { force: true })
    await dropStaleIncludes(git, root)
    return fs.rmSync(list, { force: true })
  }
  const own = fs.existsSync(usersFile) ? fs.readFileSync(usersFile, 'latin1') : ''
  replaceFile(list, JSON.stringify(pins))
  replaceFile(excludes, Buffer.from([own, ...pins.map(patternFor), ''].join('\n'), 'latin1'))
  if ((await git(root, ['config', '--get', 'core.excludesFile'], { allow: [1] })).text === excludes) return
  await git(dirname(gitFolder), ['config', '--file', config, 'core.excludesFile', excludes])
  await git(root, ['config', '--local', includeKeyFor(root), config])
}

/** Forgets pins that have gone or that a rule covers again, and links the rest to wherever the checkout now is. */
export async function refreshPins(tools: PinTools, root: string): Promise<void> {
  const pins = pinsOf(root)?.filter((path) => stampIn(root, path) ?? isFolderIn(root, path))
  if (!pins) return
  const usersFile = await usersExcludesFile(tools, root)
  const covered = await ignoredUnder(tools, root, new Map(), pins, usersFile)
  await writePins(
    tools.git,
    root,
    pins.filter((path) => !covered.has(path)),
    usersFile,
  )
}

/** Takes folders apart for as long as that stays few, so that a pin hides what is there now and not what comes later. */
function finest(root: string, paths: RawPath[]): RawPath[] {
  const [open, done] = [[...paths], [] as RawPath[]]
  for (let path; (path = open.shift()) !== undefined;) {
    const children =
      isFolderIn(root, path) && !fs.existsSync(within(root, `${path}/.git`))
        ? childrenOf(root, path)
        : undefined
    if (children && open.length + done.length + children.length <= FINE_PINS) open.push(...children)
    else done.push(path)
  }
  return done
}

/** Pins what these moves would expose, and returns that. It refuses where that cannot be done. */
export async function keepIgnored(
  tools: PinTools,
  { root, incoming }: Stage,
  moves: Move[],
): Promise<RawPath[]> {
  const changed = moves.filter(({ path }) => isRulesFile(path))
  if (changed.length === 0) return []
  const rules: Rules = new Map(changed.map(({ path }) => [path, readRules(incoming, path)]))
  // A folder that gains a file is always pinned piece by piece, or the pin would hide that file.
  const gaining = new Set(moves.flatMap(({ path, fresh }) => (fresh ? foldersOf(path) : [])))
  const pieces = (path: RawPath): RawPath[] =>
    gaining.has(path) && isFolderIn(root, path) ? childrenOf(root, path).flatMap(pieces) : [path]
  const ignored = (await readStatus(tools.git, root, 'latin1')).ignored.flatMap(pieces)
  const stillIgnored = await ignoredUnder(tools, root, rules, ignored)
  const exposed = ignored.filter((path) => !stillIgnored.has(path))
  const [first] = exposed
  if (first === undefined) return []
  if (exposed.length > MOST_PINS)
    throw new WouldExpose(
      'too_large',
      `${plural(exposed.length, 'ignored file')} in ${root}, such as ${readable(first)}, would lose their rule. Nothing was changed. Remove them first.`,
    )

  const fresh = finest(root, exposed)
  await writePins(
    tools.git,
    root,
    [...new Set([...(pinsOf(root) ?? []), ...fresh])],
    await usersExcludesFile(tools, root),
  )
  const pinned = await ignoredUnder(tools, root, rules, fresh)
  const overruled = fresh.find((path) => !pinned.has(path))
  if (overruled)
    throw new WouldExpose(
      'conflict',
      `${readable(overruled)} in ${root} is ignored, and a "!" rule would expose it. Nothing was changed. Move it first.`,
    )
  return exposed
}
