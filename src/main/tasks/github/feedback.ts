// What a pull request's checks and reviewers have said.
import { z } from 'zod'
import { MusterError, messageOf } from '@shared/errors'
import type { PullDetails } from '@shared/review'
import { maybeNumber, maybeText } from '../../providers/actions'
import { checksOf } from './checks'
import { quoted, visible } from './foreign-text'
import { authorSchema, nodesOf } from './gh'
import type { Gh } from './gh'
import { jobLog } from './job-log'
import { viewPull } from './pulls'
import type { Subject } from './pulls'

const MOST_COMMENTS = 100
const MOST_LOGS = 3

const remarksSchema = nodesOf(z.object({ author: authorSchema, body: z.string(), state: maybeText }))
const talkSchema = z.object({
  pullRequest: z.object({
    reviews: remarksSchema,
    comments: remarksSchema,
    reviewThreads: nodesOf(
      z.object({ isResolved: z.boolean(), path: z.string(), line: maybeNumber, comments: remarksSchema }),
    ),
  }),
})

const talkOn = (number: number): string => `
  pullRequest(number: ${number}) {
    reviews(last: ${MOST_COMMENTS}) { nodes { author { login } body state } }
    comments(last: ${MOST_COMMENTS}) { nodes { author { login } body } }
    reviewThreads(last: ${MOST_COMMENTS}) {
      nodes { isResolved path line comments(first: 50) { nodes { author { login } body state } } }
    }
  }`

/** Without resolved threads, and without the user's own review that is not sent yet. */
async function commentsOn(gh: Gh, { place, pull }: Subject): Promise<PullDetails['comments']> {
  const { pullRequest } = await gh.repository(place, { fields: talkOn(pull.number) }, talkSchema)
  const isSent = ({ state }: { state?: string }): boolean => state !== 'PENDING'
  const remarks: PullDetails['comments'] = [
    ...[...pullRequest.reviews, ...pullRequest.comments].filter(isSent).map(({ author, body, state }) => ({
      author: author.login,
      body: visible(body),
      verdict: state?.toLowerCase().replace('_', ' '),
    })),
    ...pullRequest.reviewThreads
      .filter(({ isResolved }) => !isResolved)
      .flatMap(({ path, line, comments }) =>
        comments
          .filter(isSent)
          .map(({ author, body }) => ({ author: author.login, body: visible(body), path, line })),
      ),
  ]
  return remarks
    .filter(({ body, verdict }) => body || (verdict && verdict !== 'commented'))
    .slice(-MOST_COMMENTS)
}

const checksOn = async (gh: Gh, { place, pull }: Subject): Promise<PullDetails['checks']> =>
  checksOf((await viewPull(gh, place, pull.number)).checks)

export async function detailsOf(gh: Gh, subject: Subject): Promise<PullDetails> {
  const [checks, comments] = await Promise.all([checksOn(gh, subject), commentsOn(gh, subject)])
  return { checks, comments }
}

async function failuresOf(gh: Gh, subject: Subject): Promise<string[]> {
  const failed = (await checksOn(gh, subject)).filter(({ state }) => state === 'failing')
  let logs = 0
  return Promise.all(
    failed.map(async ({ name, url }) => {
      const heading = `${name}${url ? ` (${url})` : ''}`
      const job = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(url ?? '')?.[1]
      if (!job || ++logs > MOST_LOGS) return heading
      return jobLog(gh, subject.place, job).then(
        (log) => (log ? `${heading}\n${quoted(log)}` : heading),
        (error: unknown) => `${heading}\nIts log could not be read. ${messageOf(error)}`,
      )
    }),
  )
}

/** As a prompt for the agent. */
export async function feedbackOn(gh: Gh, subject: Subject, about: 'failures' | 'comments'): Promise<string> {
  const parts =
    about === 'comments'
      ? (await commentsOn(gh, subject))
          .filter(({ body }) => body)
          .map(
            ({ author, body, path, line }) =>
              `${author}${path ? ` on ${path}${line ? `:${line}` : ''}` : ''}:\n${quoted(body)}`,
          )
      : await failuresOf(gh, subject)
  if (parts.length === 0)
    throw new MusterError(
      'not_found',
      `The pull request has no ${about === 'comments' ? about : 'failed checks'}.`,
    )
  const request =
    about === 'comments'
      ? `Address these comments on ${subject.pull.url}:`
      : `These checks failed on ${subject.pull.url}. Find the cause and fix it:`
  return [request, ...parts].join('\n\n')
}
