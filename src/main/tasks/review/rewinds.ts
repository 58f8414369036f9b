import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Checkpoint, Discarded } from '@shared/review'
import { someOf } from '@shared/text'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { raw, readable, touching } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { resolveCommit } from '../../git/rev-parse'
import { fillIndex, onIndex, withPrivateIndex } from '../../git/snapshot'
import { diffTrees, treeWith } from '../../git/trees'
import type { Entry, TreeChange } from '../../git/trees'
import { checkoutOf, refuseIfAtWork, refuseIfMidMerge } from '../checkout'
import type { TaskContext } from '../context'
import { ignoredNow, ignoredUnder, isRulesFile } from '../files/ignored'
import type { Rules } from '../files/ignored'
import { obstacleTo, stampIn } from '../files/moves'
import type { Stage } from '../files/stage'
import { stageTree } from '../files/stage-tree'
import type { Prepared } from '../files/stage-tree'
import { hasWayBack, saveWayBack, stageWayBack } from '../files/way-back'
import { refuseIfNotAsShown } from './as-shown'
import type { Scene } from './as-shown'
import { bringForward } from './bring-forward'
import type { Moment } from './bring-forward'
import type { Checkpoints } from './checkpoints'
import type { Looks } from './looks'

const NAMED = 5

type Done = Result<'checkpoints.restore'>
type Prepare = (scene: Scene, stage: Stage) => Promise<Prepared & { note?: string; discarded?: Discarded }>

const noteOn = (paths: string[], why: string): string[] =>
  paths.length > 0 ? [`${why}: ${someOf(paths, NAMED)}.`] : []

export const momentOf = async (
  git: Git,
  root: string,
  { tree, commit, base }: Checkpoint,
): Promise<Moment> => ({
  tree,
  base,
  head: await resolveCommit(git, root, `${commit}^`),
})

/** Rewinding, discarding and undoing. Each changes only files, never the index, HEAD or the stash, and can be undone. */
export class Rewinds {
  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    private readonly looks: Looks,
  ) {}

  async restore({ id, paths, asRewind, to }: Params<'checkpoints.restore'>): Promise<Done> {
    const { store } = this.context
    const { taskId, checkpoint } = this.checkpoints.get(id)
    const refuse = (): void => (paths ? undefined : refuseIfAtWork(store, store.tasks.get(taskId)))
    const isWanted = paths ? touching(paths.map(raw)) : () => true
    const wayBack = this.checkpoints.wayBackOf(id)
    const isUndo = !asRewind && checkpoint.kind !== 'update' && hasWayBack(wayBack)
    const discarded = checkpoint.kind === 'discard' ? checkpoint.discarded : undefined
    refuse()
    const done = await this.change(taskId, 'rewind', async (scene, stage) => {
      refuse()
      if (to) await refuseIfNotAsShown(this.context.scratchFolder, scene, { tree: to })
      if (isUndo) return { ...(await this.stageUndo(scene, stage, wayBack, isWanted)), discarded }
      const { tree, note } = await this.plan(scene, checkpoint, isWanted)
      if (note && tree === scene.now.tree) throw new MusterError('conflict', `Nothing was rewound. ${note}`)
      return {
        ...(await stageTree(scene.git, stage, scene.now.tree, tree, {
          keepsLineEnds: true,
          movesNoHead: true,
        })),
        note,
      }
    })
    // It may have been dropped meanwhile, as the oldest.
    const isKept = this.checkpoints.list(taskId).some((one) => one.id === id)
    if (isUndo && discarded && isWanted(raw(discarded.path)) && isKept)
      this.checkpoints.save({ ...checkpoint, isUndone: true })
    store.timeline.add(
      taskId,
      'files',
      `${isUndo ? `Undid a ${checkpoint.kind}` : 'Rewound to a checkpoint'}. ${done.note ?? ''}`,
    )
    return { ...done, paths }
  }

  /** Gives some files the content that `choose` says. */
  discard(
    taskId: string,
    choose: (scene: Scene) => Promise<{ entries: Entry[]; discarded: Discarded; keepsLineEnds: boolean }>,
  ): Promise<Done> {
    return this.change(taskId, 'discard', async (scene, stage) => {
      const { entries, discarded, keepsLineEnds } = await choose(scene)
      const tree = await this.treeWith(scene, entries)
      const options = { keepsLineEnds, movesNoHead: true }
      return { ...(await stageTree(scene.git, stage, scene.now.tree, tree, options)), discarded }
    })
  }

  /** What a rewind would make of the files, and what it would leave alone. */
  async plan(
    scene: Scene,
    checkpoint: Checkpoint,
    isWanted: (path: RawPath) => boolean = () => true,
  ): Promise<{ tree: string; note?: string }> {
    const { git, root, task, now } = scene
    const then = await momentOf(git, root, checkpoint)
    const { tree, conflicts } = await bringForward(
      { ...this.context, git },
      { ...scene, head: now.head },
      then,
      now.tree,
    )
    // What either side could not hold is left as it is now.
    const isLeftOut = touching(
      [...(checkpoint.leftOut ?? []), ...now.leftOut].map((path) => raw(path.replace(/\/$/, ''))),
    )
    const all = await diffTrees(git, root, now.tree, tree)
    const wanted = all.filter(({ path }) => isWanted(path) && !isLeftOut(path))
    const spared = await this.ignoredOf(scene, wanted)
    const changes = wanted.filter(({ path }) => !spared.has(path))
    const notes = [
      ...noteOn(
        conflicts.filter((path) => isWanted(raw(path))),
        `Left alone, since ${task.base ?? 'the branch'} has changed the same lines`,
      ),
      ...noteOn([...spared].map(readable), 'Left alone, since what is there is ignored, or was then'),
    ]
    return {
      tree: changes.length === all.length ? tree : await this.treeWith(scene, changes),
      note: notes.join(' ') || undefined,
    }
  }

  /** The changes that would replace an ignored file, or delete one that the checkpoint lacks only as it was ignored. */
  private async ignoredOf({ git, root }: Scene, changes: TreeChange[]): Promise<Set<RawPath>> {
    const rules: Rules = new Map()
    for (const { path, content } of changes.filter((change) => isRulesFile(change.path)))
      rules.set(path, content && (await git(root, ['cat-file', 'blob', content.object])).bytes)
    const deleted = changes.flatMap(({ path, content }) => (!content && !isRulesFile(path) ? path : []))
    const spared =
      rules.size > 0 ? await ignoredUnder({ ...this.context, git }, root, rules, deleted) : new Set<RawPath>()

    const leaving = new Set(
      changes.flatMap(({ path, old }) => (old && !spared.has(path) ? stampIn(root, path) : [])),
    )
    for (const { path, old } of changes) if (!old && obstacleTo(root, path, leaving)) spared.add(path)
    return spared
  }

  private async stageUndo(
    { git, root }: Scene,
    stage: Stage,
    wayBack: string,
    isWanted: (path: RawPath) => boolean,
  ): ReturnType<Prepare> {
    const findIgnored = (paths: RawPath[]): Promise<Set<RawPath>> => ignoredNow(git, root, paths)
    const { spared, ...prepared } = await stageWayBack(wayBack, stage, isWanted, findIgnored)
    return { ...prepared, note: noteOn(spared.map(readable), 'Not deleted, since git ignores it now')[0] }
  }

  private treeWith({ git, root, now }: Scene, entries: Entry[]): Promise<string> {
    return withPrivateIndex(git, root, this.context.scratchFolder, (index) =>
      treeWith(index, now.tree, entries),
    )
  }

  private change(taskId: string, kind: Checkpoint['kind'], prepare: Prepare): Promise<Done> {
    const { store, operations } = this.context
    return operations.run(taskId, {}, async (turn) => {
      const { task, root } = checkoutOf(store, taskId)
      refuseIfMidMerge(task, root)
      const git = withOptions(this.looks.git(root, taskId), { signal: turn.signal })
      const taken: Checkpoint[] = []
      const notes: string[] = []
      try {
        await operations.change(turn.git, root, async (stage, swap) => {
          const now = await fillIndex(onIndex(turn.git, root, stage.index), root)
          const { note, discarded, ...prepared } = await prepare({ task, root, git, now }, stage)
          const checkpoint = await this.checkpoints.record(turn, root, now, { kind, discarded })
          taken.push(checkpoint)
          await saveWayBack(this.checkpoints.wayBackOf(checkpoint.id), stage, prepared.moves)
          const pinned = await swap(prepared)
          notes.push(
            ...(note ? [note] : []),
            ...noteOn(pinned.map(readable), 'Still ignored here, although the rule has gone'),
          )
        })
      } catch (error) {
        // After a change that could not be taken back at once, it is the way back.
        if (!this.context.journal.stagedCheckouts().includes(root)) await this.checkpoints.drop(root, taken)
        throw error
      }
      return { undo: taken.at(-1)?.id ?? '', note: notes.join(' ') || undefined }
    })
  }
}
