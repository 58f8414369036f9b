// One look at a pull request: all that the loop's next decision rests on.
import { hash } from 'node:crypto'
import type { Pull } from '@shared/review'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { checksOf } from '../../tasks/github/checks'
import type { Check } from '../../tasks/github/checks'
import { withLogs } from '../../tasks/github/feedback'
import type { Gh } from '../../tasks/github/gh'
import { namesOf } from '../../tasks/github/opening'
import { hasChecks, markOf, pullOf } from '../../tasks/github/pulls'
import type { GhPull, Subject } from '../../tasks/github/pulls'
import { quoteRemark, remarksOn, wantsChanges } from '../../tasks/github/remarks'
import type { Remark } from '../../tasks/github/remarks'
import { fromWriters } from '../../tasks/github/write-access'
import { likenessOf } from '../likeness'
import { compareBranch, conflictWith, fetchBase, isDirty, reach } from './branch'
import type { Scene } from './branch'
import { gathersUntil, seenAfter } from './decide'
import type { Item, Loop, Sight } from './state'

const MOST_LOGS = 10
const MOST_HELD = 100
/** What comes before is the runner's set-up, which differs each time. */
const TELLING_LINES = 30
const UNRUN = /^(CANCELLED|ACTION_REQUIRED)$/

export interface Looking {
  scene: Scene
  gh: Gh
  subject: Subject
  found: GhPull
  loop: Loop
  now: number
  pollMs: number
}

const digest = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16)

/** The same for two failures whose logs end alike, in whichever job. Without a log, the check's name is all there is. */
export function failureKey(name: string, log: string | undefined): string {
  if (!log) return digest(name)
  return likenessOf({ output: log.split('\n').slice(-TELLING_LINES).join('\n') }, undefined)
}

async function failuresAmong({ gh, subject, found }: Looking, failed: Check[]): Promise<Item[]> {
  return (await withLogs(gh, subject.place, failed, MOST_LOGS)).map(({ name, url, log, text }) => ({
    // By its run too, since a log that cannot be read at one look may be at the next.
    keys: [failureKey(name, log), digest([found.headRefOid, name, url])],
    name,
    text,
  }))
}

/** An approval asks for nothing, whatever its words. */
const isRequest = ({ body, verdict, isOwn, isHidden }: Remark): boolean =>
  body !== '' && !isOwn && !isHidden && verdict !== 'approved' && verdict !== 'dismissed'

async function readTalk({
  gh,
  subject,
  loop,
}: Looking): Promise<Pick<Sight, 'comments' | 'held' | 'wantsChanges'>> {
  const all = await reach(remarksOn(gh, subject))
  const [sent, held] = [new Set(loop.sent), new Set(loop.held.map(({ id }) => id))]
  const open = all.filter((remark) => isRequest(remark) && !sent.has(remark.id))
  const fresh = open.filter(({ id }) => !held.has(id))
  const trusted = new Set(await reach(fromWriters(gh, subject.place, fresh, all)))
  return {
    wantsChanges: wantsChanges(all),
    comments: [...trusted].map((remark) => ({
      keys: [remark.id],
      name: remark.author,
      text: `${remark.isReply ? 'A reply by ' : ''}${quoteRemark(remark)}`,
    })),
    held: open
      .filter((remark) => !trusted.has(remark))
      .slice(0, MOST_HELD)
      .map(({ id, author }) => ({ id, author })),
  }
}

async function readBranch({ scene, found, loop }: Looking): Promise<Sight['branch']> {
  const isEdited = await isDirty(scene)
  if ((await resolveCommit(scene.git, scene.root, 'HEAD')) === found.headRefOid)
    return { hasUnpushed: isEdited }
  const { tip, theirs, rewritten, hasUnpushed } = await compareBranch(scene, found.headRefName, loop.shared)
  if (tip.commit !== found.headRefOid) return { isLagging: true }
  return { theirs, rewritten, hasUnpushed: isEdited || hasUnpushed }
}

async function readBase({ scene, found, loop }: Looking, pull: Pull): Promise<Sight['base']> {
  if (!pull.hasConflicts && !(loop.merges && pull.obstacle === 'behind')) return undefined
  const tip = await fetchBase(scene, found.baseRefName)
  const isTaken = await isAncestor(scene.git, scene.root, tip.commit, pull.head)
  return { tip, isTaken, conflict: isTaken ? undefined : await conflictWith(scene, pull.head, tip) }
}

async function expectsChecks({ scene: { git, root }, gh, subject, found }: Looking): Promise<boolean> {
  if ((await git(root, ['ls-tree', 'HEAD', '--', '.github/workflows'])).text) return true
  return reach(hasChecks(gh, subject.place, found.baseRefName))
}

export async function look(looking: Looking): Promise<Sight> {
  const { scene, found, loop, now, pollMs } = looking
  const { git, task, network } = scene
  const [pull, checks] = [pullOf(found), checksOf(found.checks)]
  const namesIn = (some: Check[]): string[] => [...new Set(some.map(({ name }) => name))]
  const pending = namesIn(checks.filter(({ state }) => state === 'pending'))
  const failing = checks.filter(({ state }) => state === 'failing')
  const facts = { pull, names: namesIn(checks), checksMark: digest(checks) }
  const isGathering = pending.length > 0 && now < gathersUntil(seenAfter(loop.seen, facts, now), pollMs)
  const branch = await readBranch(looking)
  const failed = isGathering || branch.isLagging ? [] : failing.filter(({ result }) => !UNRUN.test(result))
  const isAllSkipped = pull.checks === 'passing' && checks.every(({ result }) => result !== 'SUCCESS')
  return {
    ...facts,
    ...(await readTalk(looking)),
    mark: markOf(found),
    checks: isAllSkipped ? 'none' : pull.checks,
    pending,
    failed: namesIn(failing.filter(({ result }) => !UNRUN.test(result))),
    passed: namesIn(checks.filter(({ state, result }) => state === 'passing' && result !== 'SKIPPED')),
    branch,
    expectsChecks: checks.length > 0 || (await expectsChecks(looking)),
    isMergeKnown: found.mergeable !== 'UNKNOWN' && found.mergeStateStatus !== 'UNKNOWN',
    isAstray:
      task.onTaskId !== undefined ||
      !(await namesOf(git, network, task.base ?? '')).includes(found.baseRefName),
    base: branch.isLagging ? undefined : await readBase(looking, pull),
    failures: await failuresAmong(looking, failed),
    unrun: namesIn(failing.filter(({ result }) => UNRUN.test(result))),
  }
}
