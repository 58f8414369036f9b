// What people have written on a pull request, and who has had a hand in each text.
import { z } from 'zod'
import { maybeNumber, maybeText } from '../../providers/actions'
import { quoted, visible } from './foreign-text'
import { nodesOf } from './gh'
import type { Gh } from './gh'
import type { Subject } from './pulls'

const MOST_COMMENTS = 100
const MOST_REPLIES = 50

/** An app can have the same name as a person. A deleted account has none. */
const actorSchema = z
  .object({ login: z.string(), kind: z.string() })
  .transform(({ login, kind }) => ({ login, isPerson: kind === 'User' }))
  .catch({ login: 'ghost', isPerson: false })
export type Actor = z.infer<typeof actorSchema>

const writtenSchema = z.object({
  id: z.string(),
  author: actorSchema,
  editor: actorSchema,
  lastEditedAt: maybeText,
  body: z.string(),
  state: maybeText,
  isMinimized: z.boolean(),
  viewerDidAuthor: z.boolean(),
  authorCanPushToRepository: z.boolean().optional(),
})
type Written = z.infer<typeof writtenSchema>

const talkSchema = z.object({
  pullRequest: z.object({
    reviews: nodesOf(writtenSchema),
    comments: nodesOf(writtenSchema),
    reviewThreads: nodesOf(
      z.object({
        isResolved: z.boolean(),
        path: z.string(),
        line: maybeNumber,
        comments: nodesOf(writtenSchema),
      }),
    ),
  }),
})

const WRITTEN = `id body lastEditedAt isMinimized viewerDidAuthor
  author { login kind: __typename } editor { login kind: __typename }`

const talkOn = (number: number): string => `
  pullRequest(number: ${number}) {
    reviews(last: ${MOST_COMMENTS}) { nodes { ${WRITTEN} state authorCanPushToRepository } }
    comments(last: ${MOST_COMMENTS}) { nodes { ${WRITTEN} } }
    reviewThreads(last: ${MOST_COMMENTS}) {
      nodes { isResolved path line comments(last: ${MOST_REPLIES}) { nodes { ${WRITTEN} state } } }
    }
  }`

export interface Remark {
  id: string
  author: string
  /** Its author and its last editor, read together with this very text. */
  hands: Actor[]
  body: string
  verdict?: string
  path?: string
  line?: number
  isReply?: boolean
  /** From the account that gh is signed in to, which an agent may post from too. */
  isOwn: boolean
  isHidden: boolean
  /** GitHub says this of a review's author only. */
  mayPush?: boolean
}

const remarkOf = (written: Written): Remark => ({
  id: written.id,
  author: written.author.login,
  hands: written.lastEditedAt ? [written.author, written.editor] : [written.author],
  body: visible(written.body),
  isOwn: written.viewerDidAuthor,
  isHidden: written.isMinimized,
  mayPush: written.authorCanPushToRepository,
})

/** Without resolved threads, and without the user's own review that is not sent yet. */
export async function remarksOn(gh: Gh, { place, pull }: Subject): Promise<Remark[]> {
  const { pullRequest } = await gh.repository(place, { fields: talkOn(pull.number) }, talkSchema)
  const isSent = ({ state }: Written): boolean => state !== 'PENDING'
  return [
    ...[...pullRequest.reviews, ...pullRequest.comments]
      .filter(isSent)
      .map((one) => ({ ...remarkOf(one), verdict: one.state?.toLowerCase().replace('_', ' ') })),
    ...pullRequest.reviewThreads
      .filter(({ isResolved }) => !isResolved)
      .flatMap(({ path, line, comments }) =>
        comments.filter(isSent).map((one, place) => ({ ...remarkOf(one), path, line, isReply: place > 0 })),
      ),
  ]
}

export const quoteRemark = ({ author, body, path, line }: Remark): string =>
  `${author}${path ? ` on ${path}${line ? `:${line}` : ''}` : ''}:\n${quoted(body)}`

/** GitHub gives no decision of its own where no rule asks for reviews. */
export function wantsChanges(remarks: Remark[]): boolean {
  const last = new Map<string, string | undefined>()
  for (const { author, verdict, mayPush } of remarks)
    if (mayPush && verdict !== 'commented') last.set(author, verdict)
  return [...last.values()].includes('changes requested')
}
