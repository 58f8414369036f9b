import { execFileSync } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import * as fs from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import which from 'which'
import { processesOf } from './live-processes'

export const ROOT = resolve(import.meta.dirname, '../..')
/** The user's Node. Under vitest, `process.execPath` is Electron. */
export const NODE = which.sync('node')
/** Under Wine there is no Electron, and the tests run on a Node that can stand in for its own. */
export const isWine = Boolean(process.env.MUSTER_TEST_WINE)
export const isWindows = process.platform === 'win32'
export const ELECTRON: string = isWine ? NODE : createRequire(import.meta.url)('electron')

export { isAlive, readProc } from './live-processes'

/** What a stock Windows gives every program, and the folders of the programs that the tests need. */
function windowsEnvironment(home: string, bin: string) {
  const { SystemRoot = 'C:\\Windows' } = process.env
  const tools = ['node', 'git', 'powershell'].flatMap((name) => which.sync(name, { nothrow: true }) ?? [])
  const folders = {
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
    TEMP: join(home, 'AppData', 'Local', 'Temp'),
  }
  for (const folder of Object.values(folders)) fs.mkdirSync(folder, { recursive: true })
  return {
    ...folders,
    SystemRoot,
    USERPROFILE: home,
    ComSpec: join(SystemRoot, 'System32', 'cmd.exe'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD;.VBS;.JS',
    PATH: [bin, ...tools.map((path) => dirname(path)), join(SystemRoot, 'System32')].join(';'),
  }
}

/** As much of these as the tests use. */
const BATCH_FILES = { true: 'exit /b 0', false: 'exit /b 1', touch: 'type nul >>%1' }
/** Homebrew's folder stays off the PATH, since it may hold this machine's own agents. */
const BREWED = ['git-lfs', 'git-crypt', 'direnv', 'fish', 'gh']

/** A throwaway home with an environment built from nothing. */
export class World {
  readonly root: string
  readonly home: string
  readonly data: string
  readonly bin: string
  readonly env: Record<string, string>
  /** For a system on which nothing else tells that they are this world's. */
  readonly started: ChildProcess[] = []

  constructor(parent = tmpdir(), oddity = '') {
    this.root = fs.realpathSync.native(fs.mkdtempSync(join(parent, `muster-${oddity}`)))
    this.home = this.path('home')
    this.data = this.path('data')
    this.bin = this.path('bin')
    this.env = {
      HOME: this.home,
      MUSTER_HOME: this.data,
      PATH: `${this.bin}:/usr/bin:/bin`,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
    }
    for (const folder of [this.home, this.data, this.bin]) fs.mkdirSync(folder)
    if (isWindows) {
      delete this.env.SHELL
      Object.assign(this.env, windowsEnvironment(this.home, this.bin))
      for (const [name, line] of Object.entries(BATCH_FILES)) this.write(`bin/${name}.cmd`, `@${line}\r\n`)
    } else this.link('node', NODE)
    if (process.platform === 'darwin') this.fitToMacos()
    if (process.env.ELECTRON_OVERRIDE_DIST_PATH)
      this.env.ELECTRON_OVERRIDE_DIST_PATH = process.env.ELECTRON_OVERRIDE_DIST_PATH
    // The system profile would add folders that may hold this machine's own agents.
    this.write('home/.bash_profile', `PATH=${this.env.PATH}\n. ~/.bashrc\n`)
    this.write('home/.bashrc', "PS1='$ '\n")
    this.write('home/.gitconfig', '[user]\nname = Test\nemail = test@example.com\n')
  }

  private fitToMacos(): void {
    fs.mkdirSync(this.path('brewed'))
    for (const program of BREWED.flatMap((name) => which.sync(name, { nothrow: true }) ?? []))
      fs.symlinkSync(program, this.path('brewed', basename(program)))
    this.env.PATH += `:${this.path('brewed')}`
    this.env.BASH_SILENCE_DEPRECATION_WARNING = '1'
  }

  path(...parts: string[]): string {
    return resolve(this.root, ...parts)
  }

  write(path: string, content: string | Uint8Array, mode?: number): string {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true })
    fs.writeFileSync(this.path(path), content, { mode })
    return this.path(path)
  }

  read(path: string): string {
    return fs.existsSync(this.path(path)) ? fs.readFileSync(this.path(path), 'utf8') : ''
  }

  settings(values: object): void {
    this.write(
      'data/settings.json',
      JSON.stringify({ ...JSON.parse(this.read('data/settings.json') || '{}'), ...values }),
    )
  }

  /** Puts a shell script on the PATH. */
  script(name: string, body: string): string {
    return this.write(join('bin', name), `#!/bin/bash\n${body}\n`, 0o755)
  }

  /** Puts a Node script on the PATH. */
  nodeScript(name: string, body: string): string {
    if (isWindows)
      return this.link(
        name,
        this.write(join('bin', 'scripts', `${name}.cjs`), `#!/usr/bin/env node\n${body}\n`),
      )
    return this.write(join('bin', name), `#!${NODE}\n${body}\n`, 0o755)
  }

  /** Puts a file that Node runs on the PATH. */
  nodeProgram(name: string, file: string): string {
    return this.nodeScript(name, `require(${JSON.stringify(file)})`)
  }

  /** Puts a program on the PATH as npm does. */
  link(name: string, target: string): string {
    const path = join(this.bin, name)
    if (!isWindows) {
      fs.symlinkSync(target, path)
      return path
    }
    const cmdShim = createRequire(import.meta.url).resolve('cmd-shim')
    execFileSync(NODE, ['-e', 'require(process.argv[1])(...process.argv.slice(2))', cmdShim, target, path])
    return `${path}.cmd`
  }

  git(cwd: string, ...args: string[]): string {
    return execFileSync('git', args, { cwd, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  }

  commit(cwd: string, files: Record<string, string>, message = 'Change'): string {
    for (const [name, content] of Object.entries(files)) this.write(join(cwd, name), content)
    this.git(cwd, 'add', '--all')
    this.git(cwd, 'commit', '--quiet', '--message', message)
    return this.git(cwd, 'rev-parse', 'HEAD')
  }

  repository(
    name = 'api',
    files: Record<string, string> = { 'README.md': '# Example\n' },
    branch = 'main',
  ): string {
    const path = this.path('home', name)
    this.git(this.root, 'init', '--quiet', `--initial-branch=${branch}`, path)
    if (Object.keys(files).length > 0) this.commit(path, files)
    return path
  }

  /** The screens that are on disk now. Electron's Node reads them, since Node 20 has no SQLite. */
  savedScreens(): string {
    const script = `for (const { data } of new (require('node:sqlite').DatabaseSync)(process.argv[1], { readOnly: true })
      .prepare("SELECT data FROM screens").all())
      console.log(String(require('node:zlib').inflateRawSync(Buffer.from(JSON.parse(data).packed, 'base64'))))`
    const options = { env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8', stdio: 'pipe' } as const
    return execFileSync(ELECTRON, ['-e', script, join(this.data, 'muster.db')], options)
  }

  processes(): { pid: number; command: string }[] {
    return processesOf(this)
  }

  pidOf(command: string | RegExp): number | undefined {
    return this.processes().find((info) =>
      typeof command === 'string' ? info.command === command : command.test(info.command),
    )?.pid
  }

  destroy(): void {
    for (const { pid } of this.processes()) {
      try {
        process.kill(pid, 'SIGKILL')
      } catch {
        // It ended by itself.
      }
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 })
  }
}

/** A test fixture, for vitest and Playwright alike. */
export async function provideWorld({}, provide: (world: World) => Promise<void>) {
  const world = new World()
  await provide(world)
  world.destroy()
}
