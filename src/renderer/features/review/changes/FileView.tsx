import { useEffect, useEffectEvent, useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Params, Result } from '@shared/contract'
import { isUnsettled } from '@shared/findings'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import { engineOf } from '@/engine/connection'
import { isHere, machineName } from '@/engine/host-names'
import type { Held } from '@/engine/store'
import { offerUndo } from '@/features/tasks/undo'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { LongDiff } from '@/ui/diff/LongDiff'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import type { Insert } from '@/ui/diff/rows'
import { useRefreshed } from '@/ui/use-refreshed'
import { FindingCard } from '../findings/FindingCard'
import { useEveryFinding } from '../findings/store'
import { CommentCard } from './CommentCard'
import { FileHeader } from './FileHeader'
import { addComment, commentsOf, placeComments, useComments } from './comment-store'
import { findLine, spotAt } from './comments'
import { focusReview } from './show'
import { useReview } from './store'
import type { Changes } from './store'

interface Props {
  task: Held<Task>
  changes: Changes
  file: ChangedFile
  /** Only a file that is under review can be marked, commented on and discarded. */
  review?: { isViewed: boolean; toggleViewed: () => unknown }
}

const WITHHELD: Record<NonNullable<Result<'review.diff'>['withheld']>, { title: string; text: string }> = {
  binary: { title: 'Binary file', text: 'It has no lines to compare.' },
  large: { title: 'Large diff', text: 'It is loaded only when you ask.' },
  huge: { title: 'Too large to show', text: 'Open it in your editor instead.' },
}

function withoutLines({ status }: ChangedFile, note: string | undefined): { title: string; text: string } {
  if (status === 'renamed') return { title: 'Renamed', text: note ?? 'Its content is the same.' }
  if (status === 'modified') return { title: 'No lines changed', text: note ?? '' }
  return { title: 'Empty file', text: `It was ${status}.` }
}

/** One file's change, kept current. */
export function FileView({ task, changes, file, review }: Props): ReactElement {
  const { from, to } = changes
  const { path, oldPath, version } = file
  const taskId = task.id
  const isSplit = useReview((state) => state.isSplit)
  const [evenIfLarge, setEvenIfLarge] = useState(false)
  const latest: Params<'review.discard'> = { taskId, from, to, path, oldPath }
  const spots = useComments(
    useShallow((all) =>
      commentsOf(taskId, all).flatMap(({ spot }) => (review && spot.path === path ? spot : [])),
    ),
  )
  const isUnderReview = review !== undefined
  const everyFinding = useEveryFinding(taskId)
  const findings = useMemo(
    () => everyFinding.filter((one) => isUnderReview && one.path === path && isUnsettled(one)),
    [everyFinding, isUnderReview, path],
  )
  const { value: diff, error } = useRefreshed(
    path,
    [from, version, oldPath, evenIfLarge, ...[...spots, ...findings].map(({ id }) => id)].join(),
    async () => {
      // Loaded together, so that the lines and the comments move at the same moment.
      const [answer, places] = await Promise.all([
        engineOf(task).call('review.diff', { ...latest, evenIfLarge }),
        review && placeComments(task, changes, path),
      ])
      return { ...answer, places, version, request: latest }
    },
  )
  const patch = diff?.patch ?? ''
  const lines = useMemo(() => diffLines(patch), [patch])
  const places = diff?.places
  const inserts = useMemo(() => {
    const ofFindings = findings.map(({ id, spot }) => ({ id, spot }))
    return [...ofFindings, ...spots.map((spot) => ({ id: spot.id, spot }))].map(({ id, spot }) => ({
      id,
      under: spot ? findLine(lines, spot, places?.[id] ?? spot.line) : -1,
    }))
  }, [findings, spots, lines, places])
  const sought = useReview((state) => state.soughtFinding)

  /** What is discarded is what is on screen, which the engine refuses if the file has moved on. */
  async function discard(hunk?: number): Promise<void> {
    const undo = await engineOf(task).call('review.discard', { ...(diff?.request ?? latest), hunk })
    // The diff that has the keyboard goes with its last change.
    if (hunk === undefined || lines.filter(({ kind }) => kind === 'hunk').length === 1) focusReview()
    offerUndo(task, `Discarded ${hunk === undefined ? 'the changes to' : 'a hunk of'} ${path}.`, undo)
  }
  function edit(): Promise<unknown> {
    const first = lines.findIndex(({ kind }) => kind === 'added' || kind === 'removed')
    const line = lines.find(({ after }, index) => index >= first && after)?.after
    if (!isHere(task.host))
      throw new Error(`That file is on ${machineName(task.host)}, out of your editor’s reach.`)
    return engineOf(task).call('review.openInEditor', { taskId, path, line })
  }
  function comment(line: DiffLine): void {
    if (!diff) return
    const spot = spotAt({ ...diff.request, version: diff.version }, line)
    useReview.setState({ freshComment: spot.id })
    addComment(taskId, spot)
  }

  const act = useEffectEvent((name: 'discard' | 'edit' | 'toggleViewed') =>
    ({ discard, edit, ...review })[name]?.(),
  )
  useEffect(() => {
    if (!isUnderReview) return undefined
    useReview.setState({
      fileActions: {
        discard: () => act('discard'),
        edit: () => act('edit'),
        toggleViewed: () => act('toggleViewed'),
      },
    })
    return () => useReview.setState({ fileActions: undefined })
  }, [isUnderReview])

  function card({ id, under }: Insert): ReactElement {
    const finding = findings.find((one) => one.id === id)
    const placed = { place: places?.[id], showsLine: under < 0 }
    return (
      <div key={id} className="min-w-0 flex-1 border-y bg-panel py-2 pr-1.5 pl-3">
        {finding ? (
          <FindingCard {...{ task, finding }} {...placed} />
        ) : (
          <CommentCard {...{ taskId, id }} {...placed} />
        )}
      </div>
    )
  }

  function body(): ReactElement {
    if (!diff || error) return <Loading error={error}>Reading the diff…</Loading>
    if (lines.length === 0)
      return (
        <Empty {...(diff.withheld ? WITHHELD[diff.withheld] : withoutLines(file, diff.note))}>
          {diff.withheld === 'large' && <Button onClick={() => setEvenIfLarge(true)}>Show diff</Button>}
        </Empty>
      )
    return (
      <LongDiff
        path={path}
        lines={lines}
        // A file that is all new or all gone has only one side.
        isSplit={isSplit && file.status !== 'added' && file.status !== 'deleted'}
        inserts={inserts}
        renderInsert={card}
        reveal={sought}
        onRevealed={() => useReview.setState({ soughtFinding: undefined })}
        onComment={review && comment}
        onDiscard={review && discard}
      />
    )
  }

  return (
    <>
      <FileHeader file={file} review={review && { ...review, discard, edit }} canEdit={isHere(task.host)} />
      {diff?.note && lines.length > 0 && (
        <p className="border-b px-3 py-1.5 text-xs text-soft">{diff.note}</p>
      )}
      {diff && lines.length === 0 && (
        <div className="max-h-1/2 shrink-0 overflow-y-auto">{inserts.map(card)}</div>
      )}
      {body()}
    </>
  )
}
