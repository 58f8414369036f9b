// One review from beginning to end: the copy, the reviewer's turn, and what comes of it.
import { MusterError, messageOf } from '@shared/errors'
import { REVIEW_LIMITS } from '@shared/findings'
import type { AgentReview, Finding } from '@shared/findings'
import { MiB } from '@shared/limits'
import { formatBytes, plural, someOf } from '@shared/text'
import { patchOf } from '../../git/diff-tree'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { DIFF, makeCopy } from './copy'
import { splitPatch, withNumbers } from './patch'
import { readReply } from './reply'
import { askToReview, fitsInPrompt } from './request'
import type { Reviewer } from './reviewer'
import { cutTo, findingsOf } from './spots'
import type { Shown } from './spots'

const LARGEST_DIFF_BYTES = 16 * MiB
const MOST_NAMED = 5
/** Paths are then spelled as in the list of changed files. */
const PLAIN_PATHS = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.quotePath', GIT_CONFIG_VALUE_0: 'false' }

export interface Subject extends Omit<Shown, 'patches'> {
  title: string
  git: Git
  root: string
  scratch: string
  leftOut: string[]
}

export interface Outcome {
  ending: Pick<AgentReview, 'state' | 'detail' | 'found' | 'summary' | 'notes'>
  findings: Finding[]
}

async function read(
  review: AgentReview,
  subject: Subject,
  reviewer: Reviewer,
  signal: AbortSignal,
): Promise<Outcome> {
  const { folder, root, from, to, files, leftOut, title } = subject
  const git = withOptions(subject.git, { signal })
  const patch = await patchOf(withOptions(git, { env: PLAIN_PATHS }), root, from, to, [])
  if (patch.length > LARGEST_DIFF_BYTES)
    throw new MusterError(
      'too_large',
      `The diff is over ${formatBytes(LARGEST_DIFF_BYTES)}, which is too large to review.`,
    )
  const patches = splitPatch(patch)
  const diff = withNumbers(patches)
  await makeCopy(folder, { ...subject, git, tree: to }, diff)

  const paths = files.map(({ path }) => path)
  const failure = await reviewer.run(askToReview({ title, paths, diff, focus: review.focus }), signal)
  const { messages, refused } = reviewer
  if (failure) throw new Error(failure)
  if (messages.length === 0) throw new Error('It ended its turn without a reply.')

  const { claims, summary, isInForm } = readReply(messages)
  const findings = await findingsOf(claims, review, { ...subject, patches })
  const notes = [
    !isInForm && 'Its reply was not a list of findings, and is shown as one.',
    claims.length > findings.length &&
      `Its whole reply has ${plural(claims.length - findings.length, 'more finding')}.`,
    !reviewer.isRestricted &&
      'This agent has no mode that only reads, so it was free to run commands in its copy.',
    refused.length > 0 && `It was not allowed: ${someOf(refused, MOST_NAMED)}.`,
    !fitsInPrompt(diff) &&
      `The diff was too long for its prompt, so it was given as ${DIFF} and may not have been read to the end.`,
    leftOut.length > 0 && `It was not shown ${someOf(leftOut, MOST_NAMED)}.`,
  ].filter((note) => note !== false)
  const short = cutTo(REVIEW_LIMITS.findingLength, summary)
  return { ending: { state: 'done', found: findings.length, summary: short || undefined, notes }, findings }
}

/** Never rejects. The reason of `signal` is what the user is told of a cancellation. */
export function carryOut(
  review: AgentReview,
  subject: Subject,
  reviewer: Reviewer,
  signal: AbortSignal,
): Promise<Outcome> {
  return read(review, subject, reviewer, signal).catch((error: unknown): Outcome => ({
    ending: signal.aborted
      ? { state: 'cancelled', detail: messageOf(signal.reason) }
      : { state: 'failed', detail: messageOf(error).slice(0, REVIEW_LIMITS.findingLength) },
    findings: [],
  }))
}
