import fc from 'fast-check'
import { isInBase, tipsOf } from './bases'
import { EDITS, IGNORABLE_PATHS, PLAIN_PATHS, editFile, setRule, writeMeanwhile } from './edits'
import { FAULTS } from './faults'
import type { Fault } from './faults'
import { RULES, SLOTS, changedPaths, isSame } from './files'
import { clearTheWay } from './landing'
import { REFUSAL } from './operation'
import { colleaguePush, colleagueSquash, pushTask } from './origin'
import { duringRebase, runGit } from './own-git'
import type { GitAction } from './own-git'
import { isPushed, prepare, request, revive, sometimes, taskName, unstackFrom, weighted } from './requests'
import type { Budget } from './play'
import type { Request } from './requests'
import { openReview } from './reviewing'
import { turn, undo } from './rewinding'
import type { Disturbance, Run } from './run'
import { TASKS, visible } from './state'
import type { Actor, TaskName } from './state'
import { changeBase } from './updating'

type Command = fc.AsyncCommand<Budget, Run>

const MOST_COMMANDS = 70
/** About how many steps an operation has, so that most faults strike inside it. */
const STEPS: Partial<Record<Request['kind'], number>> = {
  land: 160,
  update: 90,
  checkpoint: 14,
  look: 2,
  project: 6,
  fetch: 8,
  'push main': 8,
}
const USUAL_STEPS = 40

const actor = weighted<Actor>([4, taskName], [1, fc.constant('user')])
const slot = fc.nat(SLOTS - 1)
const plainPath = fc.constantFrom(...PLAIN_PATHS)
const path = weighted([2, plainPath], [1, fc.constantFrom(...IGNORABLE_PATHS)])
const edit = weighted([1, fc.constant('write' as const)], [1, fc.constantFrom(...EDITS)])

function command<Fields>(
  name: string,
  fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> },
  play: (run: Run, fields: Fields) => Promise<void>,
): fc.Arbitrary<Command> {
  return fc.record<Fields>(fields).map((values) => ({
    check: ({ isSpent }) => !isSpent(),
    run: (_, run) => play(run, values as Fields),
    toString: () => `${name} ${JSON.stringify(values).replaceAll('"', '')}`,
  }))
}

const enter = async (run: Run, who: Actor) => who === 'user' || revive(run, who)

/** Leaves it with a commit that its base lacks. */
async function commitWork(run: Run, task: TaskName): Promise<void> {
  await revive(run, task)
  if (isInBase(run.state, task, run.state.origin))
    await editFile(run, task, 'write', 'a.txt', run.trail.length % SLOTS)
  await runGit(run, task, 'git commit')
}

/** Gets the task into a state in which the request has something to do. */
async function setUp(run: Run, wish: Request): Promise<void> {
  const { kind, task } = wish
  const takesArchived = kind === 'restore' || kind === 'delete'
  if (!takesArchived || run.state[task].status === 'deleted') await revive(run, task)
  if (kind === 'delete') await unstackFrom(run, task)
  const { on, base, head } = run.state[task]
  const start = kind === 'land' ? base : head
  if (
    ['land', 'commit', 'discard'].includes(kind) &&
    changedPaths(start.files, visible(run.state[task])).length === 0
  )
    await editFile(run, task, 'write', 'b.txt', run.trail.length % SLOTS)
  if (kind === 'update' && on === 'main' && tipsOf(run.state, task, run.state.origin).includes(base))
    await run.perform([colleaguePush(run, 'src/c.txt', run.trail.length % SLOTS)])
  if (wish.kind !== 'land') return
  if (on !== 'main') await revive(run, on)
  if (!wish.isHasty) await clearTheWay(run, task, isPushed(run, wish))
}

/** The model does not know a landing on a task that is put away meanwhile, or that is itself landing. */
function mayOverlap({ state }: Run, [first, second]: Request[]): boolean {
  const upsets = (landing?: Request, other?: Request) =>
    landing?.kind === 'land' &&
    state[landing.task].on !== 'main' &&
    ['archive', 'delete', 'keep', 'land', 'project'].includes(other?.kind ?? '')
  return !upsets(first, second) && !upsets(second, first)
}

/** A merge hides it if a colleague's lines are taken for the task's own. Its review does not. */
async function checkOwnWork(run: Run, task: TaskName): Promise<void> {
  if (run.state[task].status === 'live') await openReview(run, task, 'task')
}

async function perform(run: Run, all: Request[], disturbance?: () => Disturbance): Promise<void> {
  const wishes = mayOverlap(run, all) ? all : all.slice(0, 1)
  for (const wish of wishes) await setUp(run, wish)
  const guests = wishes.flatMap(({ kind, task }) => {
    const { on } = run.state[task]
    return kind === 'land' && on !== 'main' ? { task, on } : []
  })
  for (const { on } of guests) run.histories[on].hasGuestCommits = true
  const operations = []
  for (const wish of wishes) operations.push(await prepare(run, wish))
  const possible = operations.filter((operation) => operation !== undefined)
  if (possible.length > 0) await run.perform(possible, disturbance?.())
  for (const { kind, task } of wishes) if (kind === 'update') await checkOwnWork(run, task)
  // Were the other one rebased now, whose its commits are would depend on what had become of their lines.
  for (const { task } of guests)
    if (run.rig.tasks[task].landing?.state === 'landed' && run.state[task].on !== 'main')
      await run.perform([changeBase(run, task, 'main')])
}

const stepOf = ({ kind }: Request, percent: number) =>
  Math.floor(((STEPS[kind] ?? USUAL_STEPS) * percent) / 100)

const editing = command('edit', { actor, edit, path, slot }, async (run, fields) => {
  await enter(run, fields.actor)
  await editFile(run, fields.actor, fields.edit, fields.path, fields.slot)
})

const ignoring = command('ignore', { actor, rule: fc.nat(RULES.length - 1) }, async (run, fields) => {
  await enter(run, fields.actor)
  await setRule(run, fields.actor, fields.rule, true)
  await editFile(run, fields.actor, 'write', IGNORABLE_PATHS[fields.rule] ?? '')
})

const unignoring = command('unignore', { actor, rule: fc.nat(RULES.length - 1) }, async (run, fields) => {
  await enter(run, fields.actor)
  await setRule(run, fields.actor, fields.rule, false)
})

const gitAction = fc.constantFrom<GitAction>(
  'git add',
  'git commit',
  'git rebase',
  'git rebase',
  'git pull',
  'git switch',
  'git gc',
)
const usingGit = command('git', { actor, action: gitAction }, async (run, fields) => {
  await enter(run, fields.actor)
  if (fields.action === 'git switch' && fields.actor !== 'user') await unstackFrom(run, fields.actor)
  await runGit(run, fields.actor, fields.action)
  if (fields.action === 'git pull' && fields.actor !== 'user') await checkOwnWork(run, fields.actor)
})

/** Moves main, and keeps the user's changes from standing in the way of every landing. */
const userCommitting = command('user commits', { path: plainPath, slot }, async (run, fields) => {
  await editFile(run, 'user', 'write', fields.path, fields.slot)
  await runGit(run, 'user', 'git commit')
})

const colleaguePushing = command('colleague pushes', { path: plainPath, slot }, (run, fields) =>
  run.perform([colleaguePush(run, fields.path, fields.slot)]),
)

async function squashOnOrigin(run: Run, task: TaskName): Promise<void> {
  await commitWork(run, task)
  if (run.state[task].on !== 'main') return
  await run.perform([pushTask(run, task)])
  run.histories[task].offered.push(run.state[task].head)
  const squash = colleagueSquash(run, task)
  if (squash) await run.perform([squash])
}

const squashing = command('colleague squashes', { task: taskName }, (run, { task }) =>
  squashOnOrigin(run, task),
)

/** Says whether the task is then on the other. */
async function stack(run: Run, task: TaskName, under: TaskName): Promise<boolean> {
  const standsOnIt = (name: TaskName | 'main'): boolean =>
    name !== 'main' && (name === task || standsOnIt(run.state[name].on))
  if (standsOnIt(under)) return false
  await commitWork(run, under)
  await revive(run, task, under)
  const { on, head, base } = run.state[task]
  // Its own commits would become the other's.
  const isUnderIt = !base.holds(head.forkFrom(run.state[under].head))
  if (on !== under && !isUnderIt) await run.perform([changeBase(run, task, under)])
  return run.state[task].on === under
}

/** Left to chance, little would happen to a stack before it is gone. So one of its tasks moves at once. */
const stacking = (faults: readonly Fault[]) =>
  command(
    'stack',
    {
      under: taskName,
      distance: fc.nat(1),
      path: plainPath,
      slot,
      isCommitted: fc.boolean(),
      next: weighted<Request | 'squash' | 'land on it'>(
        [6, request.filter(({ kind }) => ['commit', 'update', 'land'].includes(kind))],
        [1, fc.constant('squash')],
        [1, fc.constant('land on it')],
      ),
      fault: sometimes(4, fc.constantFrom(...faults)),
      percent: fc.nat(99),
    },
    async (run, { under, next, fault, ...fields }) => {
      const task = TASKS.filter((name) => name !== under)[fields.distance] ?? under
      if (!(await stack(run, task, under))) return
      await editFile(run, task, 'write', fields.path, fields.slot)
      if (fields.isCommitted) await runGit(run, task, 'git commit')
      if (next === 'squash') return squashOnOrigin(run, under)
      const wish: Request =
        next === 'land on it'
          ? {
              kind: 'land',
              task,
              strategy: fields.isCommitted ? 'rebase' : 'squash',
              isHasty: undefined,
              push: undefined,
            }
          : { ...next, task: under }
      await perform(run, [wish], fault && (() => ({ what: fault, step: stepOf(wish, fields.percent) })))
    },
  )

const turning = command('turn', { task: taskName }, async (run, { task }) => {
  await revive(run, task)
  await run.perform([turn(run, task)])
})

const requesting = command('request', { request }, (run, fields) => perform(run, [fields.request]))

const undoable = request.filter(({ kind }) => ['discard', 'rewind', 'update'].includes(kind))
const regretting = command(
  'regret',
  { request: undoable, editedSlot: sometimes(2, slot) },
  async (run, fields) => {
    const { task } = fields.request
    await perform(run, [fields.request])
    const step = run.histories[task].undos.at(-1)
    if (!step) return
    const touched = changedPaths(step.before, step.after).find((name) => name !== '.gitignore')
    if (touched && fields.editedSlot !== undefined)
      await editFile(run, task, 'write', touched, fields.editedSlot)
    await run.perform([undo(run, task, step)])
  },
)

const pair = fc
  .tuple(request, request)
  .filter(([a, b]) => a.kind !== b.kind || (a.kind !== 'project' && (a.kind !== 'land' || a.task !== b.task)))
const overlapping = command('at once', { pair }, (run, fields) => perform(run, fields.pair))

const editable = request.filter(({ kind }) =>
  ['land', 'update', 'rewind', 'discard', 'undo', 'commit'].includes(kind),
)
const interfering = command(
  'edit meanwhile',
  { request: editable, byUser: fc.boolean(), path: plainPath, slot, percent: fc.nat(99) },
  (run, { request: wish, byUser, ...fields }) =>
    perform(run, [wish], () => {
      const isLanding = wish.kind === 'land'
      const writer = isLanding && byUser ? 'user' : wish.task
      // An edit that conflicts with what the base brings has no one right outcome.
      const { state } = run
      const tips = [state.main, ...tipsOf(state, wish.task, state.origin)]
      const isBrought =
        isLanding &&
        tips.some(({ files }) => !isSame(state[writer].base.files[fields.path], files[fields.path]))
      const target = isBrought ? `late-${run.trail.length}.txt` : fields.path
      return { what: writeMeanwhile(run, writer, target, fields.slot), step: stepOf(wish, fields.percent) }
    }),
)

const pushingLanding = request
  .filter(({ kind }) => kind === 'land')
  .map((wish) => ({ ...wish, push: true as const }))
const overtaking = command(
  'push meanwhile',
  { request: pushingLanding, path: plainPath, slot, percent: fc.nat(99) },
  (run, { request: wish, ...fields }) =>
    perform(run, [wish], () => ({
      what: colleaguePush(run, fields.path, fields.slot),
      step: stepOf(wish, fields.percent),
    })),
)

const rewriting = request.filter(({ kind }) => ['land', 'update', 'rewind', 'discard', 'undo'].includes(kind))
const midRebase = command('in a rebase', { request: rewriting }, async (run, { request: wish }) => {
  await setUp(run, wish)
  await duringRebase(run, wish.task, async () => {
    const operation = await prepare(run, wish)
    if (operation) await run.perform([{ ...operation, name: 'request in a rebase', predict: () => REFUSAL }])
  })
})

const failing = (faults: readonly Fault[]) =>
  command(
    'fault',
    { request, beside: sometimes(6, request), fault: fc.constantFrom(...faults), percent: fc.nat(99) },
    (run, { request: wish, beside, fault, percent }) =>
      perform(run, beside && beside.kind !== wish.kind ? [wish, beside] : [wish], () => ({
        what: fault,
        step: stepOf(wish, percent),
      })),
  )

export function commands(canFillDisk: boolean) {
  const faults: Fault[] = canFillDisk ? ['kill', ...FAULTS] : ['kill']
  const any = weighted(
    [30, editing],
    [7, ignoring],
    [3, unignoring],
    [11, usingGit],
    [3, userCommitting],
    [3, colleaguePushing],
    [2, squashing],
    [6, stacking(faults)],
    [2, turning],
    [24, requesting],
    [5, regretting],
    [4, overlapping],
    [3, interfering],
    [1, overtaking],
    [1, midRebase],
    [4, failing(faults)],
  )
  return fc.commands([any], { maxCommands: MOST_COMMANDS, size: 'max' })
}
