import type { z } from 'zod'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import { oneLine } from '@shared/text'
import type { Git } from '../../git/git'
import type { Processes } from '../../processes/processes'

const TIMEOUT_MS = 60_000
const NOT_SIGNED_IN = 4
const QUIET = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_PAGER: '',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '0',
  GH_FORCE_TTY: '',
}

export interface Remote {
  name: string
  host: string
  owner: string
  repo: string
}

/** From an https, ssh or scp-like address. */
export function parseRemote(name: string, url: string): Remote | undefined {
  const [, host, owner, repo] =
    /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url) ?? []
  return host && owner && repo ? { name, host, owner, repo } : undefined
}

/** A project's remotes on GitHub. Pull requests go to `upstream` if there is one, and pushes to `origin`. */
export async function findRemotes(
  git: Git,
  cwd: string,
  ownHost?: string,
): Promise<{ base: Remote; push: Remote } | undefined> {
  const { text } = await git(cwd, ['config', '--get-regexp', '^remote\\..*\\.url$'], { allow: [1] })
  const remotes = Array.from(
    text.matchAll(/^remote\.(.*)\.url (.*)$/gm),
    ([, name = '', url = '']) => parseRemote(name, url) ?? [],
  )
    .flat()
    .filter(({ host }) => host.includes('github') || host.endsWith('.ghe.com') || host === ownHost)
  const push = remotes.find(({ name }) => name === 'origin') ?? remotes[0]
  return push && { push, base: remotes.find(({ name }) => name === 'upstream') ?? push }
}

/** The user's own `gh`, in a project's folder. It picks the repository from the remotes, as it does for them. */
export class Gh {
  constructor(private readonly processes: Processes) {}

  async run(cwd: string, args: string[], input = ''): Promise<string> {
    const executable = await this.processes.find('gh')
    if (!executable)
      throw new MusterError(
        'not_found',
        'The GitHub CLI was not found on your PATH. Install "gh", then run "gh auth login".',
      )
    const { code, ended, stdout, stderr } = await this.processes.run({
      label: 'gh',
      command: [executable, ...args],
      cwd,
      input,
      env: QUIET,
      timeoutMs: TIMEOUT_MS,
      maxBytes: 16 * MiB,
      keepDescendants: true,
    })
    if (code === 0) return stdout.toString()
    const said = stderr.toString()
    if (code === NOT_SIGNED_IN || /gh auth login|HTTP 401/.test(said))
      throw new MusterError('untrusted', 'The GitHub CLI is not signed in. Run "gh auth login".')
    const name = `gh ${args.slice(0, 2).join(' ')}`
    if (ended === 'timeout')
      throw new MusterError('failed', `${name} did not answer within ${TIMEOUT_MS / 1000} s.`)
    throw new MusterError(
      /rate limit/i.test(said) ? 'busy' : 'failed',
      `${name} failed: ${oneLine(said, 400)}`,
    )
  }

  async json<Value>(cwd: string, args: string[], schema: z.ZodType<Value>): Promise<Value> {
    const text = await this.run(cwd, args)
    try {
      return schema.parse(JSON.parse(text))
    } catch {
      throw new MusterError(
        'failed',
        `gh ${args.slice(0, 2).join(' ')} answered in a form that Muster does not know.`,
      )
    }
  }
}

/** Asks for exactly the fields that a schema reads. */
export const jsonFlag = (schema: z.ZodObject): string[] => ['--json', Object.keys(schema.shape).join(',')]
