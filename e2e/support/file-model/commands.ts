import fc from 'fast-check'
import { EDITS, IGNORABLE_PATHS, PLAIN_PATHS, editFile, setRule, writeMeanwhile } from './edits'
import { FAULTS } from './faults'
import type { Fault } from './faults'
import { RULES, SLOTS, changedPaths, isSame } from './files'
import { clearTheWay } from './landing'
import { REFUSAL } from './operation'
import { duringRebase, runGit } from './own-git'
import type { GitAction } from './own-git'
import { prepare, request, revive, sometimes, taskName, weighted } from './requests'
import type { Request } from './requests'
import { turn, undo } from './rewinding'
import type { Disturbance, Run } from './run'
import { visible } from './state'
import type { Actor } from './state'

type Command = fc.AsyncCommand<object, Run>

const MOST_COMMANDS = 70
/** About how many steps an operation has, so that most faults strike inside it. */
const STEPS: Partial<Record<Request['kind'], number>> = { land: 110, checkpoint: 14, look: 2, project: 6 }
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
    check: () => true,
    run: (_, run) => play(run, values as Fields),
    toString: () => `${name} ${JSON.stringify(values).replaceAll('"', '')}`,
  }))
}

const enter = async (run: Run, who: Actor) => who === 'user' || revive(run, who)

/** Gets the task into a state in which the request has something to do. */
async function setUp(run: Run, wish: Request): Promise<void> {
  const { kind, task } = wish
  const takesArchived = kind === 'restore' || kind === 'delete'
  if (!takesArchived || run.state[task].status === 'deleted') await revive(run, task)
  const checkout = run.state[task]
  const start = kind === 'land' ? checkout.base : checkout.head
  if (['land', 'commit', 'discard'].includes(kind) && changedPaths(start, visible(checkout)).length === 0)
    editFile(run, task, 'write', 'b.txt', run.trail.length % SLOTS)
  if (wish.kind === 'land' && !wish.isHasty) clearTheWay(run, task)
}

async function perform(run: Run, wishes: Request[], disturbance?: () => Disturbance): Promise<void> {
  for (const wish of wishes) await setUp(run, wish)
  const operations = []
  for (const wish of wishes) operations.push(await prepare(run, wish))
  const possible = operations.filter((operation) => operation !== undefined)
  if (possible.length > 0) await run.perform(possible, disturbance?.())
}

const stepOf = ({ kind }: Request, percent: number) =>
  Math.floor(((STEPS[kind] ?? USUAL_STEPS) * percent) / 100)

const editing = command('edit', { actor, edit, path, slot }, async (run, fields) => {
  await enter(run, fields.actor)
  editFile(run, fields.actor, fields.edit, fields.path, fields.slot)
})

const ignoring = command('ignore', { actor, rule: fc.nat(RULES.length - 1) }, async (run, fields) => {
  await enter(run, fields.actor)
  setRule(run, fields.actor, fields.rule, true)
  editFile(run, fields.actor, 'write', IGNORABLE_PATHS[fields.rule] ?? '')
})

const unignoring = command('unignore', { actor, rule: fc.nat(RULES.length - 1) }, async (run, fields) => {
  await enter(run, fields.actor)
  setRule(run, fields.actor, fields.rule, false)
})

const gitAction = fc.constantFrom<GitAction>(
  'git add',
  'git commit',
  'git rebase',
  'git rebase',
  'git switch',
  'git gc',
)
const usingGit = command('git', { actor, action: gitAction }, async (run, fields) => {
  await enter(run, fields.actor)
  runGit(run, fields.actor, fields.action)
})

/** Moves main, and keeps the user's changes from standing in the way of every landing. */
const userCommitting = command('user commits', { path: plainPath, slot }, async (run, fields) => {
  editFile(run, 'user', 'write', fields.path, fields.slot)
  runGit(run, 'user', 'git commit')
})

const turning = command('turn', { task: taskName }, async (run, { task }) => {
  await revive(run, task)
  await run.perform([turn(run, task)])
})

const requesting = command('request', { request }, (run, fields) => perform(run, [fields.request]))

const undoable = request.filter(({ kind }) => kind === 'discard' || kind === 'rewind')
const regretting = command(
  'regret',
  { request: undoable, editedSlot: sometimes(2, slot) },
  async (run, fields) => {
    const { task } = fields.request
    await perform(run, [fields.request])
    const step = run.histories[task].undos.at(-1)
    if (!step) return
    const touched = changedPaths(step.before, step.after).find((name) => name !== '.gitignore')
    if (touched && fields.editedSlot !== undefined) editFile(run, task, 'write', touched, fields.editedSlot)
    await run.perform([undo(run, task, step)])
  },
)

const pair = fc
  .tuple(request, request)
  .filter(([a, b]) => a.kind !== b.kind || (a.kind !== 'project' && (a.kind !== 'land' || a.task !== b.task)))
const overlapping = command('at once', { pair }, (run, fields) => perform(run, fields.pair))

const editable = request.filter(({ kind }) => ['land', 'rewind', 'discard', 'undo', 'commit'].includes(kind))
const interfering = command(
  'edit meanwhile',
  { request: editable, byUser: fc.boolean(), path: plainPath, slot, percent: fc.nat(99) },
  (run, { request: wish, byUser, ...fields }) =>
    perform(run, [wish], () => {
      const isLanding = wish.kind === 'land'
      const writer = isLanding && byUser ? 'user' : wish.task
      // An edit that conflicts with what the base brings has no one right outcome.
      const isBrought = isLanding && !isSame(run.state[writer].base[fields.path], run.state.main[fields.path])
      const target = isBrought ? `late-${run.trail.length}.txt` : fields.path
      return { what: writeMeanwhile(run, writer, target, fields.slot), step: stepOf(wish, fields.percent) }
    }),
)

const rewriting = request.filter(({ kind }) => ['land', 'rewind', 'discard', 'undo'].includes(kind))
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
  const any = weighted(
    [36, editing],
    [7, ignoring],
    [3, unignoring],
    [13, usingGit],
    [3, userCommitting],
    [2, turning],
    [20, requesting],
    [5, regretting],
    [4, overlapping],
    [3, interfering],
    [1, midRebase],
    [4, failing(canFillDisk ? ['kill', ...FAULTS] : ['kill'])],
  )
  return fc.commands([any], { maxCommands: MOST_COMMANDS, size: 'max' })
}
