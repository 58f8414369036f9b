import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Params, Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Spot } from '@shared/findings'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { numberAfter } from '@/ui/diff/context'
import type { Stretch } from '@/ui/diff/context'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import { placeComments } from './comment-store'
import { endsOf, findLine } from './comments'
import type { Places } from './comments'
import { againstNothing } from './places'
import type { Changes } from './store'

const MOST_AT_ONCE = 4
/** Beyond this, the files that were loaded first are forgotten. */
const MOST_KEPT = 150
const LINES_AROUND_COMMENT = 2

export interface Wish {
  file: ChangedFile
  evenIfLarge: boolean
  ignoreWhitespace: boolean
  /** Some of its hidden lines are to be shown. */
  isExpanded: boolean
  spots: readonly Spot[]
}

export interface FileDiff extends Omit<Result<'review.diff'>, 'patch'> {
  /** Equal for two that have the same lines. */
  source: string
  request: Omit<Params<'review.diff'>, 'evenIfLarge'>
  version: string
  lines: DiffLine[]
  places: Places
  /** The lines around comments that the patch does not reach. */
  commented: Stretch[]
  /** All lines of the new file, once some are needed. None, if it is too large. */
  text?: string[]
}

export interface LoadedDiff {
  stamp: string
  diff?: FileDiff
  error?: string
}

const sourceOf = ({ from }: Changes, { file, evenIfLarge, ignoreWhitespace }: Wish): string =>
  [from, file.version, file.oldPath, evenIfLarge, ignoreWhitespace].join()

function hiddenSpots(spots: readonly Spot[], places: Places, lines: DiffLine[]): Stretch[] {
  return spots.flatMap((spot) =>
    endsOf(spot, places[spot.id]).flatMap(([end, number]): Stretch[] => {
      if (findLine(lines, end, number) >= 0) return []
      const line = end.isRemoved ? numberAfter(lines, number) : number
      return [[line - LINES_AROUND_COMMENT, line + LINES_AROUND_COMMENT]]
    }),
  )
}

/** All at once, so that the lines and the comments move at the same moment. */
async function load(task: Held<Task>, changes: Changes, wish: Wish, previous?: FileDiff): Promise<FileDiff> {
  const {
    file: { path, oldPath, version },
    evenIfLarge,
    ignoreWhitespace,
    spots,
  } = wish
  const request = { taskId: task.id, from: changes.from, to: changes.to, path, oldPath }
  const source = sourceOf(changes, wish)
  async function read(
    params: Params<'review.diff'>,
  ): Promise<Omit<Result<'review.diff'>, 'patch'> & Pick<FileDiff, 'lines' | 'text'>> {
    const { patch, ...answer } = await engineOf(task).call('review.diff', params)
    return { ...answer, lines: diffLines(patch) }
  }
  const [answer, places] = await Promise.all([
    previous?.source === source ? previous : read({ ...request, evenIfLarge, ignoreWhitespace }),
    spots.length > 0 ? placeComments(task, changes, path) : {},
  ])
  const commented = answer.withheld ? [] : hiddenSpots(spots, places, answer.lines)
  const readText = async (): Promise<string[]> =>
    (await read({ taskId: task.id, ...againstNothing(changes.to, path), evenIfLarge: true })).lines.flatMap(
      (line) => (line.kind === 'added' ? line.text : []),
    )
  const text = answer.text ?? (wish.isExpanded || commented.length > 0 ? await readText() : undefined)
  return {
    ...answer,
    source,
    request: { ...request, ignoreWhitespace: answer.ignoreWhitespace },
    version,
    places,
    commented,
    text,
  }
}

/** The diffs of the files that are wished for, first things first, kept current. One that is out of date stays until the next is there. */
export function useFileDiffs(
  task: Held<Task>,
  changes: Changes,
  wishes: readonly Wish[],
): { loaded: ReadonlyMap<string, LoadedDiff>; retry: () => void } {
  const [loaded, setLoaded] = useState<ReadonlyMap<string, LoadedDiff>>(new Map())
  const [retries, setRetries] = useState(0)
  const underWay = useRef(new Set<string>())
  const connection = useEventCount(task, () => false)
  const stampOf = (wish: Wish): string =>
    [sourceOf(changes, wish), wish.isExpanded, ...wish.spots.map(({ id }) => id)].join()
  /** A failure is tried again once anything has changed. */
  const failedStampOf = (wish: Wish): string => [stampOf(wish), changes.to, connection, retries].join()

  const keep = useEffectEvent((path: string, result: LoadedDiff) => {
    underWay.current.delete(path)
    const wished = new Set(wishes.map(({ file }) => file.path))
    setLoaded((all) => {
      const others = [...all].filter(([own]) => own !== path)
      const old = new Set(others.filter(([own]) => !wished.has(own)).slice(0, -MOST_KEPT))
      return new Map([...others.filter((entry) => !old.has(entry)), [path, result]])
    })
  })
  useEffect(() => {
    for (const wish of wishes) {
      const { path } = wish.file
      const [known, stamp, failedStamp] = [loaded.get(path), stampOf(wish), failedStampOf(wish)]
      const isSettled = known?.stamp === stamp || known?.stamp === failedStamp
      if (isSettled || underWay.current.has(path) || underWay.current.size >= MOST_AT_ONCE) continue
      underWay.current.add(path)
      load(task, changes, wish, known?.diff).then(
        (diff) => keep(path, { stamp, diff }),
        (error: unknown) => keep(path, { stamp: failedStamp, error: messageOf(error) }),
      )
    }
  })
  return { loaded, retry: () => setRetries((count) => count + 1) }
}
