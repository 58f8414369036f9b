// Who may write to a repository. `authorAssociation` does not say: a member or a collaborator may only be able to read.
import { z } from 'zod'
import { MusterError } from '@shared/errors'
import { slugOf } from './gh'
import type { Gh, Place } from './gh'
import type { Remark } from './remarks'

/** Asked about in one look. The rest count as having no access. */
const MOST_PEOPLE = 30
/** GitHub gives `write` for a maintainer, `read` for triage, and a custom role's base. */
const WRITING = ['admin', 'write']

/** Nothing if GitHub will not say, as it does not to a user who cannot push there. */
async function mayWrite(gh: Gh, place: Place, login: string): Promise<boolean | undefined> {
  const path = `repos/${slugOf(place)}/collaborators/${encodeURIComponent(login)}/permission`
  try {
    const args = ['api', `--hostname=${place.host}`, path]
    return WRITING.includes((await gh.json(place, args, z.object({ permission: z.string() }))).permission)
  } catch (error) {
    if (!(error instanceof MusterError) || error.kind !== 'failed') throw error
    if (error.message.includes('HTTP 404')) return false
    if (error.message.includes('HTTP 403')) return undefined
    throw error
  }
}

/** Those of `wanted` that only people with write access have written and edited. Access is never remembered. */
export async function fromWriters(gh: Gh, place: Place, wanted: Remark[], all: Remark[]): Promise<Remark[]> {
  const people = new Set(
    wanted.flatMap(({ hands }) => hands.flatMap(({ login, isPerson }) => (isPerson ? login : []))),
  )
  const writers = new Set<string>()
  for (const login of [...people].slice(0, MOST_PEOPLE)) {
    const isReviewer = all.some(
      ({ author, hands, mayPush }) => mayPush && author === login && hands[0]?.isPerson,
    )
    if ((await mayWrite(gh, place, login)) ?? isReviewer) writers.add(login)
  }
  return wanted.filter(({ hands }) => hands.every(({ login, isPerson }) => isPerson && writers.has(login)))
}
