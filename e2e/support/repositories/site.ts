import { execFileSync } from 'node:child_process'
import { pathToFileURL } from 'node:url'
import { lines } from '../projects'
import type { World } from '../world'

/** The file that a layout's filter applies to. */
export const FILTERED = 'app/keys.dat'

const FILES = {
  '.gitignore': '.env\nnode_modules\n',
  'app/a.txt': lines(40),
  'app/gone.txt': 'gone\n',
  'app/mine.txt': 'mine\n',
  'far/away.txt': 'away\n',
}

/** A team's repository, before the user has a copy of it. */
export class Site {
  readonly origin: string
  readonly url: string
  /** A colleague's clone. */
  readonly colleague: string
  /** Where the user's copy usually goes. */
  readonly api: string

  constructor(
    readonly world: World,
    initFlags: string[] = [],
  ) {
    this.origin = world.path('origin.git')
    this.url = pathToFileURL(this.origin).href
    this.colleague = world.path('colleague')
    this.api = world.path('home/api')
    const init = ['init', '--quiet', '--initial-branch=main', ...initFlags]
    world.git(world.root, ...init, '--bare', this.origin)
    world.git(this.origin, 'config', 'uploadpack.allowFilter', 'true')
    world.git(world.root, ...init, this.colleague)
    world.git(this.colleague, 'remote', 'add', 'origin', this.url)
    world.commit(this.colleague, { 'app/a.txt': 'first\n', 'far/away.txt': 'first\n' })
    this.publish(FILES)
  }

  /** As the colleague. */
  publish(files: Record<string, string>): void {
    this.world.commit(this.colleague, files)
    this.world.git(this.colleague, 'push', '--quiet', 'origin', 'main')
  }

  clone(flags: string[] = [], into = this.api): string {
    this.world.git(this.world.root, 'clone', '--quiet', ...flags, this.url, into)
    return into
  }

  configure(cwd: string, settings: Record<string, string>, ...flags: string[]): void {
    for (const setting of Object.entries(settings)) this.world.git(cwd, 'config', ...flags, ...setting)
  }

  run(cwd: string, program: string, ...args: string[]): string {
    return execFileSync(program, args, {
      cwd,
      env: this.world.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd()
  }
}
