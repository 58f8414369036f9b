// What a pull request's checks and reviewers have said.
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { PullDetails } from '@shared/review'
import { checksOf } from './checks'
import type { Check } from './checks'
import { quoted } from './foreign-text'
import type { Gh, Place } from './gh'
import { jobLog } from './job-log'
import { viewPull } from './pulls'
import type { Subject } from './pulls'
import { quoteRemark, remarksOn } from './remarks'
import type { Remark } from './remarks'

const MOST_COMMENTS = 100
const MOST_LOGS = 3

export interface Failure extends Check {
  log?: string
  /** As a prompt has it. */
  text: string
}

const commentsOn = async (gh: Gh, subject: Subject): Promise<Remark[]> =>
  (await remarksOn(gh, subject))
    .filter(({ body, verdict }) => body || (verdict && verdict !== 'commented'))
    .slice(-MOST_COMMENTS)

const checksOn = async (gh: Gh, { place, pull }: Subject): Promise<Check[]> =>
  checksOf((await viewPull(gh, place, pull.number)).checks)

export async function detailsOf(gh: Gh, subject: Subject): Promise<PullDetails> {
  const [checks, comments] = await Promise.all([checksOn(gh, subject), commentsOn(gh, subject)])
  return {
    checks: checks.map(({ name, state, url }) => ({ name, state, url })),
    comments: comments.map(({ id, author, body, verdict, path, line }) => ({
      id,
      author,
      body,
      verdict,
      path,
      line,
    })),
  }
}

export function withLogs(gh: Gh, place: Place, failed: Check[], mostLogs: number): Promise<Failure[]> {
  let logs = 0
  return Promise.all(
    failed.map(async (check) => {
      const { name, url } = check
      const heading = `${name}${url ? ` (${url})` : ''}`
      const job = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(url ?? '')?.[1]
      if (!job || ++logs > mostLogs) return { ...check, text: heading }
      return jobLog(gh, place, job).then(
        (log) => ({ ...check, log, text: log ? `${heading}\n${quoted(log)}` : heading }),
        (error: unknown) => ({
          ...check,
          text: `${heading}\nIts log could not be read. ${messageOf(error)}`,
        }),
      )
    }),
  )
}

export const askAboutFailures = (url: string): string =>
  `These checks failed on ${url}. Find the cause and fix it:`
export const askAboutComments = (url: string): string => `Address these comments on ${url}:`

/** As a prompt for the agent. */
export async function feedbackOn(
  gh: Gh,
  subject: Subject,
  about: Params<'github.feedback'>['about'],
): Promise<Result<'github.feedback'>> {
  const { task, place, pull } = subject
  if (about === 'failures') {
    const failed = (await checksOn(gh, subject)).filter(({ state }) => state === 'failing')
    if (failed.length === 0) throw new MusterError('not_found', 'The pull request has no failed checks.')
    const parts = (await withLogs(gh, place, failed, MOST_LOGS)).map(({ text }) => text)
    return { text: [askAboutFailures(pull.url), ...parts].join('\n\n') }
  }
  const isHeld = ({ id }: Remark): boolean => task.pullLoop?.held.some((one) => one.id === id) === true
  const remarks = (
    about === 'held' ? (await remarksOn(gh, subject)).filter(isHeld) : await commentsOn(gh, subject)
  ).filter(({ body }) => body)
  if (remarks.length === 0)
    throw new MusterError(
      'not_found',
      `The pull request has no comments${about === 'held' ? ' that wait for you' : ''}.`,
    )
  return {
    text: [askAboutComments(pull.url), ...remarks.map(quoteRemark)].join('\n\n'),
    commentIds: remarks.map(({ id }) => id),
  }
}
