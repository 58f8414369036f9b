// What a pull request's checks and reviewers have said.
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Pull, PullDetails } from '@shared/review'
import { maybeNumber, maybeText } from '../../providers/actions'
import { withoutKeys } from '../../sessions/prompt-text'
import { jsonFlag } from './gh'
import type { Gh } from './gh'
import { authorSchema, checksOf, ghPullSchema } from './pulls'

const LONGEST_TEXT = 8000
const MOST_COMMENTS = 100
const MOST_LOGS = 3

interface Subject {
  cwd: string
  pull: Pull
}

const remarkSchema = z.object({ author: authorSchema, body: z.string(), state: maybeText })
const detailsSchema = z.object({
  statusCheckRollup: ghPullSchema.shape.statusCheckRollup,
  reviews: z.array(remarkSchema),
  comments: z.array(remarkSchema),
})
const lineCommentsSchema = z.array(
  z.object({ user: authorSchema, body: z.string(), path: z.string(), line: maybeNumber }),
)

/** GitHub does not show what is in an HTML comment, so nobody has read it. */
export const visible = (text: string): string =>
  withoutKeys(text)
    .replace(/<!--[^]*?-->/g, '')
    .trim()
    .slice(0, LONGEST_TEXT)
export const quoted = (text: string): string => text.replace(/^/gm, '> ')

export async function detailsOf(gh: Gh, { cwd, pull }: Subject): Promise<PullDetails> {
  const [details, inLines] = await Promise.all([
    gh.json(cwd, ['pr', 'view', String(pull.number), ...jsonFlag(detailsSchema)], detailsSchema),
    gh.json(
      cwd,
      ['api', `repos/{owner}/{repo}/pulls/${pull.number}/comments?per_page=${MOST_COMMENTS}`],
      lineCommentsSchema,
    ),
  ])
  const comments = [
    ...[...details.reviews, ...details.comments].map(({ author, body, state }) => ({
      author: author.login,
      body: visible(body),
      verdict: state?.toLowerCase().replace('_', ' '),
    })),
    ...inLines.map(({ user, body, path, line }) => ({
      author: user.login,
      body: visible(body),
      path,
      line,
      verdict: undefined,
    })),
  ]
  return {
    checks: checksOf(details),
    comments: comments
      .filter(({ body, verdict }) => body || (verdict && verdict !== 'commented'))
      .slice(-MOST_COMMENTS),
  }
}

/** As a prompt for the agent. */
export async function feedbackOn(
  gh: Gh,
  { cwd, pull }: Subject,
  about: 'failures' | 'comments',
): Promise<string> {
  const { checks, comments } = await detailsOf(gh, { cwd, pull })
  const logOf = async (url = '', index: number): Promise<string> => {
    const job = index < MOST_LOGS && /\/actions\/runs\/\d+\/job\/(\d+)/.exec(url)?.[1]
    const log = job ? await gh.run(cwd, ['run', 'view', `--job=${job}`, '--log-failed']).catch(() => '') : ''
    return log && `\n${quoted(withoutKeys(stripVTControlCharacters(log.slice(-LONGEST_TEXT))).trim())}`
  }
  const parts =
    about === 'comments'
      ? comments
          .filter(({ body }) => body)
          .map(
            ({ author, body, path, line }) =>
              `${author}${path ? ` on ${path}${line ? `:${line}` : ''}` : ''}:\n${quoted(body)}`,
          )
      : await Promise.all(
          checks
            .filter(({ state }) => state === 'failing')
            .map(
              async ({ name, url }, index) => `${name}${url ? ` (${url})` : ''}${await logOf(url, index)}`,
            ),
        )
  if (parts.length === 0)
    throw new MusterError(
      'not_found',
      `The pull request has no ${about === 'comments' ? about : 'failed checks'}.`,
    )
  const request =
    about === 'comments'
      ? `Address these comments on ${pull.url}:`
      : `These checks failed on ${pull.url}. Find the cause and fix it:`
  return [request, ...parts].join('\n\n')
}
