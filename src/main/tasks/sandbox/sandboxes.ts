import { hash } from 'node:crypto'
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { ProjectConfigFile } from '@shared/project-config'
import type { Settings } from '@shared/settings'
import { asList, oneLine } from '@shared/text'
import type { Git } from '../../git/git'
import { hooksFolder } from '../../git/hooks'
import { commonDirOf, notePrivateGitFolder, requireGitFolder } from '../../git/worktree'
import { withChanges } from '../../processes/environment'
import type { Environment, EnvironmentChanges } from '../../processes/environment'
import type { Processes } from '../../processes/processes'
import type { Confinement, Walls } from '../../providers/confinement'
import type { Program } from '../../sessions/launch-plan'
import { replaceFile } from '../../store/files'
import { expandHome } from '../../store/home'
import { isWithin } from '../../store/paths'
import type { Store } from '../../store/store'
import { ORDER_VARIABLE } from './order'
import type { Order } from './order'
import { privateGitScript } from './private-git'
import { cachesIn, npmRegistries } from './registries'
import { isSecretVariable, keyPaths } from './secrets'
import { lackFromTrial, lackOf } from './support'
import type { Lack } from './support'

const TRIAL_MS = 30_000

/** A task's worktree, or the one in which its landing is tried. */
export interface Checkout {
  taskId: string
  root: string
}

interface Given {
  store: Store
  processes: Processes
  git: Git
  configs: () => { read: (projectId: string) => ProjectConfigFile }
  settings: () => Settings
  /** The data folder, with no link in its path. */
  home: string
  /** Where else Muster keeps data, or listens. */
  ownPaths: () => Promise<string[]>
  scripts: string
}

const instructionsFor = (hosts: string[]): string =>
  [
    'You work unattended, in a sandbox. Commands can write only to this worktree and to $TMPDIR, and have none of the user’s keys.',
    hosts.length > 0 ? `They can reach only these hosts: ${hosts.join(', ')}.` : 'They can reach no host.',
    'You can commit, rebase and merge on the current branch. Do not fetch or push: that is done for you.',
    'If the sandbox blocks something that the task needs, do not try to get around it. Say so in your reply.',
  ].join(' ')

const existing = (paths: string[]): string[] => [
  ...new Set(paths.flatMap((path) => (existsSync(path) ? realpathSync.native(path) : []))),
]

/** The parts of `path` that remain without those. */
function allBut(opened: string[], path: string): string[] {
  if (opened.some((one) => isWithin(one, path))) return []
  if (!opened.some((one) => isWithin(path, one))) return [path]
  return readdirSync(path).flatMap((name) => allBut(opened, join(path, name)))
}

/** What the sandbox of each task allows. Enforcing that is left to its agent, or to `sandbox.js`. */
export class Sandboxes {
  readonly runner: string[]
  /** With a task's id, before anything runs in its sandbox. */
  onUse = (_taskId: string): void => undefined
  private readonly worktrees = new Map<string, string>()
  /** Only the sandboxed tasks. */
  private readonly byWorktree = new Map<string, string>()
  private trial: Promise<Lack | undefined> | undefined

  constructor(private readonly given: Given) {
    const { store, scripts } = given
    this.runner = [process.execPath, join(scripts, 'sandbox.js')]
    for (const task of store.tasks.all()) this.note(task)
    store.lifetime.own(
      store.log.appended.on((change) => {
        if (change.type === 'task.updated') this.note(change.task)
        if (change.type === 'task.removed') this.forget(change.taskId)
      }),
    )
  }

  /** Why no sandbox can run on this machine. Only a success is remembered, so that an install is noticed. */
  async lack(): Promise<Lack | undefined> {
    const lack = await (this.trial ??= this.tryOne())
    if (lack) this.trial = undefined
    return lack
  }

  async refuseIfLacking(): Promise<void> {
    const lack = await this.lack()
    if (lack) throw new MusterError('unsupported', `${lack.problem} ${lack.fix ?? ''}`.trim())
  }

  /** From now on, what its files can make Muster run is run in the sandbox. */
  enclose(taskId: string): void {
    const { store } = this.given
    if (store.tasks.get(taskId).isSandboxed) return
    store.tasks.update(taskId, { isSandboxed: true })
    store.timeline.add(taskId, 'lifecycle', 'Its agent, set-up, check and git hooks run in a sandbox.')
  }

  folderOf(taskId: string): string {
    return join(this.given.home, 'tasks', taskId, 'sandbox')
  }

  /** Short and without spaces, which many programs need of a temporary folder. */
  tempOf(taskId: string): string {
    return join(realpathSync.native(tmpdir()), `muster-${hash('sha256', this.folderOf(taskId)).slice(0, 12)}`)
  }

  checkoutAround(folder: string): Checkout | undefined {
    if (this.byWorktree.size === 0) return undefined
    const landings = join(this.given.home, 'run', 'landing')
    for (let root = folder; root !== dirname(root); root = dirname(root)) {
      const taskId =
        dirname(root) === landings
          ? [...this.byWorktree.values()].find((id) => basename(root).startsWith(id))
          : this.byWorktree.get(root)
      if (taskId) return { taskId, root }
    }
    return undefined
  }

  hostsOf(projectId: string): string[] {
    const { config, isTrusted } = this.given.configs().read(projectId)
    return isTrusted ? asList(config.sandboxHosts).map((host) => host.toLowerCase()) : []
  }

  async hiddenPaths(): Promise<string[]> {
    const { processes, settings, home, ownPaths } = this.given
    const { env } = await processes.environment()
    const profiles = settings().profiles.map((profile) => ({ ...env, ...profile.env }))
    return existing([home, ...(await ownPaths()), ...keyPaths([env, ...profiles])])
  }

  async gitProgram(): Promise<string> {
    return (await this.given.processes.find('git')) ?? 'git'
  }

  /** For a launch of an agent. `own` is what its folder adds to the environment, and `env` all of that. */
  async confine(taskId: string | undefined, env: Environment, own: EnvironmentChanges): Promise<Confinement> {
    const { store, git, home } = this.given
    const task = store.tasks.find(taskId ?? '')
    if (!task?.worktree) throw needsWorktree()
    await this.refuseIfLacking()
    const { id, worktree: root } = task
    // Git offers no way to put those into a sandbox.
    if ((await git(root, ['config', '--get-regexp', '^hook\\..*\\.command$'], { allow: [1] })).code === 0)
      throw new MusterError('unsupported', 'Hooks that are set in git’s configuration cannot be sandboxed.')
    this.enclose(id)

    // Not in the data folder, since Codex shows nothing within a hidden folder that is only to be read.
    const [bin, OWN] = [join(this.makeTemp(id), 'bin'), join(this.folderOf(id), 'git')]
    const images = join(home, 'tasks', id, 'images')
    const places = {
      GIT: await this.gitProgram(),
      ROOT: root,
      START: task.path,
      RECORD: requireGitFolder(root),
      COMMON: commonDirOf(root),
      OWN,
      HOOKS: await hooksFolder(git, root, store.projects.get(task.projectId).path),
    }
    mkdirSync(images, { recursive: true })
    replaceFile(join(bin, 'git'), privateGitScript(places, 'as_git'), 0o700)
    const order = await this.orderFor({ taskId: id, root }, task.path, own, env)
    const { walls } = order
    return {
      ...walls,
      writable: [...walls.writable, OWN],
      readable: [...walls.readable, images],
      frozen: [...walls.frozen, images],
      env: { ...order.env, PATH: `${bin}:${env.PATH ?? ''}` },
      hides: isSecretVariable,
      images,
      instructions: instructionsFor(walls.hosts),
    }
  }

  /** The same program, in the sandbox if `cwd` is a sandboxed task's. */
  async around(program: Program): Promise<Program> {
    const checkout = this.checkoutAround(program.cwd)
    if (!checkout) return program
    await this.refuseIfLacking()
    return this.running(await this.orderFor(checkout, program.cwd, program.env), program.command)
  }

  async orderFor(
    { taskId, root }: Checkout,
    cwd: string,
    changes: EnvironmentChanges,
    whole?: Environment,
  ): Promise<Order> {
    const { store, processes, configs } = this.given
    const { projectId, worktree = root } = store.tasks.get(taskId)
    const { config, isTrusted } = configs().read(projectId)
    const opened = isTrusted ? asList(config.sandboxReads) : []
    const openedPaths = existing(opened.filter((one) => !one.startsWith('$')).map((path) => expandHome(path)))
    const folder = this.folderOf(taskId)
    const [temp, cache] = [join(this.makeTemp(taskId), 'tmp'), join(folder, 'cache')]
    for (const name of ['cache', 'git', 'reports']) mkdirSync(join(folder, name), { recursive: true })
    mkdirSync(temp, { recursive: true })
    this.onUse(taskId)

    const ownPaths = existing([this.given.home, ...(await this.given.ownPaths())])
    // No project can open Muster's own data, and with it the way to the engine.
    const keys = openedPaths.filter(
      (path) => !ownPaths.some((own) => isWithin(own, path) || isWithin(path, own)),
    )
    const all = (await this.hiddenPaths()).flatMap((path) => allBut(keys, path))
    const hidden = all.filter((path) => !all.some((other) => other !== path && isWithin(other, path)))
    const needed = [commonDirOf(root), store.projects.get(projectId).path]
    const login = whole ?? withChanges((await processes.environment()).env, changes)
    const names = Object.keys(login)
    const hiddenVariables = [...names, 'MUSTER_HOOK_URL'].filter(
      (name) => isSecretVariable(name) && !opened.includes(`$${name}`),
    )
    const checkouts = existing([root, worktree])
    const walls: Walls = {
      writable: [...checkouts, temp, cache],
      frozen: existing([commonDirOf(root), ...checkouts.map((checkout) => join(checkout, '.git'))]),
      hidden,
      readable: existing(needed).filter((path) => hidden.some((one) => one !== path && isWithin(one, path))),
      hosts: this.hostsOf(projectId),
      hiddenVariables: [...new Set(hiddenVariables)],
      temp,
    }
    const kept = Object.entries(changes).filter(([name]) => !hiddenVariables.includes(name))
    const env = {
      ...Object.fromEntries(kept),
      ...cachesIn(cache),
      ...npmRegistries(login, hidden, dirname(temp)),
      TMPDIR: temp,
      // Its look for a newer npm would be reported as blocked, in every task.
      npm_config_update_notifier: 'false',
    }
    return { walls, cwd, env, reports: join(folder, 'reports') }
  }

  private running(order: Order, command: string[]): Program {
    return {
      command: [...this.runner, ...command],
      cwd: '/',
      env: { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: null, [ORDER_VARIABLE]: JSON.stringify(order) },
    }
  }

  private makeTemp(taskId: string): string {
    const temp = this.tempOf(taskId)
    mkdirSync(temp, { recursive: true, mode: 0o700 })
    const stats = lstatSync(temp)
    if (!stats.isDirectory() || stats.uid !== process.getuid?.())
      throw new MusterError('conflict', `${temp} is somebody else’s, so the sandbox cannot use it.`)
    return temp
  }

  private async tryOne(): Promise<Lack | undefined> {
    const { processes } = this.given
    const lack = await lackOf(process.platform, (name) => processes.find(name))
    if (lack) return lack
    const temp = tmpdir()
    const walls = { writable: [], frozen: [], hidden: [], readable: [], hosts: [], hiddenVariables: [], temp }
    const { code, stderr } = await processes.run({
      ...this.running({ walls, cwd: '/', env: {}, reports: temp }, ['true']),
      label: 'sandbox',
      timeoutMs: TRIAL_MS,
    })
    return code === 0 ? undefined : lackFromTrial(oneLine(stderr.toString(), 300) || 'It gave no reason.')
  }

  private note({ id, isSandboxed, worktree }: Task): void {
    if (this.worktrees.get(id) !== worktree) this.forget(id)
    if (!worktree) return
    this.worktrees.set(id, worktree)
    // What its agent has left there still counts once the task has left the sandbox.
    notePrivateGitFolder(worktree, join(this.folderOf(id), 'git'))
    if (isSandboxed) this.byWorktree.set(worktree, id)
    else if (this.byWorktree.get(worktree) === id) this.byWorktree.delete(worktree)
  }

  private forget(taskId: string): void {
    const worktree = this.worktrees.get(taskId)
    if (!worktree) return
    this.worktrees.delete(taskId)
    if (this.byWorktree.get(worktree) === taskId) this.byWorktree.delete(worktree)
    notePrivateGitFolder(worktree, undefined)
  }
}

export const needsWorktree = (): MusterError =>
  new MusterError('unsupported', 'Only a task with a git worktree of its own can be sandboxed.')
