import { z } from 'zod'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import { oneLine } from '@shared/text'
import type { Processes } from '../../processes/processes'

const TIMEOUT_MS = 60_000
const OUTPUT_LIMIT_BYTES = 64 * MiB
const NOT_SIGNED_IN = 4
const QUIET = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_PAGER: '',
  GH_DEBUG: '0',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '0',
  GH_FORCE_TTY: '',
}
/** gh says so in words that mention signing in, which would not help with a remote on another kind of server. */
const UNKNOWN_HOST = /none of the git remotes|set the GH_HOST environment variable|no git remotes/
/** Advice on flags is no use to somebody who pressed a button. */
const FLAG_ADVICE = /^.*add the `--\w+` flag.*$|^Run the following[^]*/gm
/** A server's error, gh's words for a name that does not resolve, Go's for a request that got no answer, and ours. */
const NO_ANSWER = /HTTP 5\d\d|error connecting to|\b(Get|Post) "https?:|got no answer within/

/** Whether it is likely to pass without the user. */
export const isOutage = (error: unknown): boolean =>
  error instanceof MusterError &&
  ((error.kind === 'busy' && /rate limit/i.test(error.message)) ||
    (error.kind === 'failed' && NO_ANSWER.test(error.message)))

/** A repository on GitHub, and a folder to ask about it from. */
export interface Place {
  cwd: string
  host: string
  owner: string
  name: string
}

export const slugOf = ({ owner, name }: Pick<Place, 'owner' | 'name'>): string => `${owner}/${name}`
/** Without it, gh would choose from the remotes again. */
export const repoFlag = (place: Place): string => `--repo=${place.host}/${slugOf(place)}`

/** From the web address of a repository, or of something in it. */
export function placeOf(cwd: string, url: string): Place {
  const { host, pathname } = new URL(url)
  const [, owner = '', name = ''] = pathname.split('/')
  return { cwd, host, owner, name }
}

export const notSignedIn = (host = 'github.com'): MusterError =>
  new MusterError(
    'untrusted',
    host === 'github.com'
      ? 'The GitHub CLI is not signed in. Run "gh auth login".'
      : `The GitHub CLI is not signed in to ${host}. Run "gh auth login --hostname ${host}".`,
  )

/** gh has a token for the host, which shows that the host is GitHub's. */
export class TokenRefused extends MusterError {
  constructor(host = 'github.com') {
    super('untrusted', `${host} refused the GitHub CLI’s token. Run "gh auth login --hostname ${host}".`)
  }
}

const answerSchema = z.object({
  data: z.record(z.string(), z.unknown()),
  errors: z.array(z.object({ type: z.literal('NOT_FOUND') })),
})

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function read<Value>(schema: z.ZodType<Value>, answer: unknown): Value {
  const parsed = schema.safeParse(answer)
  if (parsed.success) return parsed.data
  throw new MusterError('failed', 'GitHub answered in a form that Muster does not know.')
}

interface RunOptions {
  input?: string
  /** Whether what a failed command has printed is an answer all the same. */
  isAnswer?: (printed: string) => boolean
}

interface Query {
  query: string
  variables: Record<string, unknown>
  /** Gives null for what does not exist, so that one such thing does not hide the others. */
  allowsMissing?: boolean
}

/** The user's own `gh`. */
export class Gh {
  constructor(private readonly processes: Processes) {}

  async run(
    { cwd, host }: Pick<Place, 'cwd'> & Partial<Place>,
    args: string[],
    { input = '', isAnswer }: RunOptions = {},
  ): Promise<string> {
    const executable = await this.processes.find('gh')
    if (!executable)
      throw new MusterError(
        'not_found',
        'The GitHub CLI was not found on your PATH. Install "gh", then run "gh auth login".',
      )
    const { code, ended, stdout, stderr, truncated } = await this.processes.run({
      label: 'gh',
      command: [executable, ...args],
      cwd,
      input,
      env: QUIET,
      timeoutMs: TIMEOUT_MS,
      maxBytes: OUTPUT_LIMIT_BYTES,
      keepDescendants: true,
    })
    const name = args[0] === 'api' ? 'The request to GitHub' : `gh ${args.slice(0, 2).join(' ')}`
    if (ended === 'timeout')
      throw new MusterError('failed', `${name} got no answer within ${TIMEOUT_MS / 1000} s.`)
    if (truncated) throw new MusterError('too_large', 'GitHub sent more than Muster can read.')
    const [printed, said] = [stdout.toString(), stderr.toString()]
    if (code === 0 || isAnswer?.(printed)) return printed
    if (UNKNOWN_HOST.test(said)) throw new MusterError('unsupported', oneLine(said, 400))
    if (said.includes('HTTP 401')) throw new TokenRefused(host)
    if (code === NOT_SIGNED_IN) throw notSignedIn(host)
    throw new MusterError(
      /rate limit/i.test(said) ? 'busy' : 'failed',
      `${name} failed: ${oneLine(said.replace(FLAG_ADVICE, '').replace(/^(gh:|X) /gm, ''), 400)}`,
    )
  }

  async json<Value>(
    from: Parameters<Gh['run']>[0],
    args: string[],
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    return read(schema, parseJson(await this.run(from, args)))
  }

  /** `gh api` takes no host from the remotes: left alone, it would ask github.com about an Enterprise repository. */
  api(place: Place, args: string[], options?: RunOptions): Promise<string> {
    return this.run(place, ['api', `--hostname=${place.host}`, ...args], options)
  }

  /** Anybody's text goes in `variables`, never in the query. */
  async graphql<Value>(
    place: Place,
    { query, variables, allowsMissing = false }: Query,
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    const printed = await this.api(place, ['graphql', '--input=-'], {
      input: JSON.stringify({ query, variables }),
      isAnswer: (text) => allowsMissing && answerSchema.safeParse(parseJson(text)).success,
    })
    return read(z.object({ data: schema }), parseJson(printed)).data
  }

  /** `fields` are asked of the place's repository. Each of `texts` is a variable of that name. */
  async repository<Value>(
    place: Place,
    {
      fields,
      texts = {},
      allowsMissing,
    }: { fields: string; texts?: Record<string, string>; allowsMissing?: boolean },
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    const variables = { ...texts, owner: place.owner, name: place.name }
    const declared = Object.keys(variables).map((key) => `$${key}: String!`)
    const { repository } = await this.graphql(
      place,
      {
        query: `query(${declared.join(', ')}) { repository(owner: $owner, name: $name) { ${fields} } }`,
        variables,
        allowsMissing,
      },
      z.object({ repository: schema.nullable() }),
    )
    if (repository) return repository
    throw new MusterError('not_found', `${place.host} has no repository ${slugOf(place)} that you may read.`)
  }
}

/** Asks for exactly the fields that a schema reads. */
export const jsonFlag = (schema: z.ZodObject): string[] => ['--json', Object.keys(schema.shape).join(',')]

/** A deleted account has no name. */
export const authorSchema = z.object({ login: z.string() }).catch({ login: 'ghost' })

/** A GraphQL connection, as a list. It has null for what the user may not see. */
export const nodesOf = <Value>(schema: z.ZodType<Value>): z.ZodType<Value[]> =>
  z
    .object({ nodes: z.array(schema.nullable()) })
    .transform(({ nodes }) => nodes.filter((node) => node !== null))

/** GitHub gives up on a query that takes ten seconds, so many things are asked about a few at a time. */
export const inBatches = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))
