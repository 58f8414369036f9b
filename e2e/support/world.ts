import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import which from 'which'

export const ROOT = resolve(import.meta.dirname, '../..')
/** The user's Node. Under vitest, `process.execPath` is Electron. */
export const NODE = which.sync('node')
export const ELECTRON: string = createRequire(import.meta.url)('electron')

export function readProc(pid: number | string, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export const isAlive = (pid: number) => /\) [^ZX]/.test(readProc(pid, 'stat'))

/** A throwaway home with an environment built from nothing. */
export class World {
  readonly root: string
  readonly home: string
  readonly data: string
  readonly bin: string
  readonly env: Record<string, string>

  constructor(parent = tmpdir()) {
    this.root = fs.realpathSync(fs.mkdtempSync(join(parent, 'muster-')))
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
    fs.symlinkSync(NODE, join(this.bin, 'node'))
    if (process.env.ELECTRON_OVERRIDE_DIST_PATH)
      this.env.ELECTRON_OVERRIDE_DIST_PATH = process.env.ELECTRON_OVERRIDE_DIST_PATH
    // The system profile would add folders that may hold this machine's own agents.
    this.write('home/.bash_profile', `PATH=${this.env.PATH}\n. ~/.bashrc\n`)
    this.write('home/.bashrc', "PS1='$ '\n")
    this.write('home/.gitconfig', '[user]\nname = Test\nemail = test@example.com\n')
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
    return this.write(join('bin', name), `#!${NODE}\n${body}\n`, 0o755)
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

  /** Every live process that belongs to this world, by its home or its folder. */
  processes(): { pid: number; command: string }[] {
    const isInside = (pid: number) => {
      try {
        return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(this.root)
      } catch {
        return false
      }
    }
    return fs
      .readdirSync('/proc')
      .map(Number)
      .filter(
        (pid) =>
          pid && isAlive(pid) && (readProc(pid, 'environ').includes(`HOME=${this.home}\0`) || isInside(pid)),
      )
      .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() }))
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
