import { useCallback, useImperativeHandle, useMemo, useRef, useState } from 'react'
import type { ReactElement, Ref } from 'react'
import { describeDiscarded } from '@shared/diff-lines'
import type { Task } from '@shared/model'
import type { ChangedFile, Scope } from '@shared/review'
import { engineOf } from '@/engine/connection'
import { isHere, machineName } from '@/engine/host-names'
import type { Held } from '@/engine/store'
import { openFile } from '@/features/files/open'
import { offerUndo } from '@/features/tasks/undo'
import { LongDiff } from '@/ui/diff/LongDiff'
import type { DiffHandle } from '@/ui/diff/LongDiff'
import { WHOLE_FILE } from '@/ui/diff/context'
import type { ShownLine, Stretch } from '@/ui/diff/context'
import type { Insert, Section } from '@/ui/diff/rows'
import { useIsPhone } from '@/ui/phone'
import { FindingCard } from '../findings/FindingCard'
import { openDiffTab } from '../tab/open'
import { CommentCard } from './CommentCard'
import { FileHeader } from './FileHeader'
import { FileLead } from './FileLead'
import { addComment } from './comment-store'
import { spotOver } from './comments'
import { hasBothSides, sectionMaker } from './sections'
import { useReview } from './store'
import type { Changes, FileActions } from './store'
import { useCommandTarget } from './command-target'
import { useFileDiffs } from './use-file-diffs'
import { useRemarks } from './use-remarks'
import { useViewed } from './use-viewed'

/** So many files on each side of those in view are loaded too. */
const FILES_AHEAD = 2
const NONE: never[] = []

interface Props {
  /** Gets the actions on the current file. */
  ref?: Ref<FileActions>
  task: Held<Task>
  changes: Changes
  /** In the order in which they are shown. */
  files: readonly ChangedFile[]
  current: ChangedFile
  onCurrent?: (path: string) => void
  /** Each file can be folded, and a viewed one is. */
  canFold?: boolean
  /** Only files that are under review can be marked, commented on and discarded. */
  review?: {
    /** What a tab of one of them compares. A tab itself has none. */
    scope?: Scope
    onViewed?: (file: ChangedFile) => void
    /** A file is about to leave the changes. */
    onLeaving?: () => void
  }
}

/** The changes of one file or of many, kept current, and loaded as they are reached. */
export function FileDiffs({
  ref,
  task,
  changes,
  files,
  current,
  onCurrent,
  canFold = false,
  review,
}: Props): ReactElement {
  const taskId = task.id
  const isPhone = useIsPhone()
  const isSplit = useReview((state) => state.isSplit) && !isPhone
  const ignoreWhitespace = useReview((state) => state.ignoresWhitespace)
  const sought = useReview((state) => review?.scope && state.soughtFinding)
  const isUnderReview = review !== undefined
  const remarks = useRemarks(taskId, isUnderReview)
  const viewed = useViewed(task)
  const view = useRef<DiffHandle>(null)
  const [expanded, setExpanded] = useState<ReadonlyMap<string, Stretch[]>>(new Map())
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [large, setLarge] = useState<string[]>([])
  const [reached, setReached] = useState<string[]>([])
  const [fresh, setFresh] = useState<string>()
  const indexes = useMemo(() => new Map(files.map(({ path }, index) => [path, index])), [files])
  const fileAt = (path: string): ChangedFile => files[indexes.get(path) ?? -1] ?? current
  const hasViewed = viewed.has
  const isFolded = useCallback(
    (file: ChangedFile) => canFold && (folds.get(file.path) ?? (isUnderReview && hasViewed(file))),
    [canFold, folds, isUnderReview, hasViewed],
  )
  if (sought && isFolded(current)) setFolds(new Map(folds).set(current.path, false))

  const [first = 0, last = first] = reached.map((path) => indexes.get(path) ?? indexes.get(current.path))
  const near = [
    current,
    ...files.slice(first, last + 1 + FILES_AHEAD),
    ...files.slice(Math.max(0, first - FILES_AHEAD), first),
  ]
  const { loaded, retry } = useFileDiffs(
    task,
    changes,
    near
      .filter((file) => !isFolded(file))
      .map((file) => ({
        file,
        ignoreWhitespace,
        evenIfLarge: large.includes(file.path),
        isExpanded: expanded.has(file.path),
        spots: remarks.get(file.path)?.flatMap(({ spot }) => spot ?? []) ?? NONE,
      })),
  )
  const [makeSections] = useState(sectionMaker)
  const sections = useMemo(
    () =>
      makeSections(
        files.map((file) => ({
          file,
          diff: loaded.get(file.path)?.diff,
          hasFailed: loaded.get(file.path)?.error !== undefined,
          isFolded: isFolded(file),
          isSplit,
          expanded: expanded.get(file.path) ?? NONE,
          remarks: remarks.get(file.path) ?? NONE,
        })),
      ),
    [makeSections, files, loaded, isFolded, isSplit, expanded, remarks],
  )

  const expand = (path: string, lines: Stretch): void =>
    setExpanded((all) => new Map(all).set(path, [...(all.get(path) ?? []), lines]))
  const isWhole = (path: string): boolean => expanded.get(path)?.includes(WHOLE_FILE) ?? false

  /** What is discarded is what is on screen, which the engine refuses if the file has moved on. */
  async function discard(path: string, hunk?: number): Promise<void> {
    const { oldPath, version } = fileAt(path)
    const diff = isFolded(fileAt(path)) ? undefined : loaded.get(path)?.diff
    const latest = { taskId, from: changes.from, to: changes.to, path, oldPath }
    // The engine keeps the latest tree for longest.
    const request = diff ? { ...diff.request, ...(diff.version === version && { to: changes.to }) } : latest
    const { discarded = { path }, ...undo } = await engineOf(task).call('review.discard', {
      ...request,
      hunk,
    })
    if (hunk === undefined || diff?.lines.filter(({ kind }) => kind === 'hunk').length === 1)
      review?.onLeaving?.()
    const isOfHunk = hunk !== undefined && !discarded.hunk
    offerUndo(task, isOfHunk ? `Discarded a hunk of ${path}.` : describeDiscarded(discarded), undo)
  }
  function comment(path: string, lines: ShownLine[]): void {
    const diff = loaded.get(path)?.diff
    if (!diff) return
    const spot = spotOver({ ...diff.request, version: diff.version }, lines)
    setFresh(spot.id)
    addComment(taskId, spot)
  }

  function actionsOn(file: ChangedFile): FileActions {
    const { path, status } = file
    const scope = review?.scope
    const fold = (isOn: boolean | undefined): void =>
      setFolds(
        (all) =>
          new Map([...all].filter(([own]) => own !== path).concat(isOn === undefined ? [] : [[path, isOn]])),
      )
    const own: FileActions = {
      toggleFolded: canFold ? () => fold(!isFolded(file)) : undefined,
      toggleWhole:
        hasBothSides(file) && !file.isBinary
          ? () => {
              if (isWhole(path))
                return setExpanded((all) => new Map([...all].filter(([other]) => other !== path)))
              fold(false)
              expand(path, WHOLE_FILE)
            }
          : undefined,
    }
    if (!review) return own
    function edit(): Promise<unknown> {
      if (!isHere(task.host))
        throw new Error(`That file is on ${machineName(task.host)}, out of your editor’s reach.`)
      return engineOf(task).call('review.openInEditor', { taskId, path, line: view.current?.lineIn(path) })
    }
    return {
      ...own,
      discard: () => discard(path),
      open: status === 'deleted' ? undefined : () => openFile(task, path, view.current?.lineIn(path)),
      edit: status === 'deleted' ? undefined : edit,
      openTab: scope && (() => openDiffTab(task, path, scope)),
      async toggleViewed() {
        const shown = isFolded(file) ? file : (loaded.get(path)?.diff ?? file)
        const version = viewed.has(file) ? undefined : shown.version
        await viewed.set(path, version)
        fold(undefined)
        if (version === file.version) review.onViewed?.(file)
      },
    }
  }
  useImperativeHandle(ref, () => actionsOn(current))

  const takeCommands = useCommandTarget(isUnderReview ? actionsOn(current) : undefined)

  function header({ path }: Section): ReactElement {
    const file = fileAt(path)
    return (
      <FileHeader
        file={file}
        actions={actionsOn(file)}
        canEdit={isHere(task.host)}
        isViewed={viewed.has(file)}
        isFolded={isFolded(file)}
        isWhole={isWhole(path)}
        isCurrent={canFold && path === current.path}
        remarkCount={remarks.get(path)?.length ?? 0}
      />
    )
  }
  const lead = ({ path, leadHeight }: Section): ReactElement => (
    <FileLead
      {...{ task, changes }}
      file={fileAt(path)}
      loaded={loaded.get(path)}
      height={leadHeight}
      isAlone={!canFold}
      isExpanded={expanded.has(path)}
      onShowLarge={() => setLarge([...large, path])}
      onRetry={retry}
    />
  )
  function card({ path }: Section, { id, under }: Insert): ReactElement {
    const finding = remarks.get(path)?.find((one) => one.id === id)?.finding
    const placed = { place: loaded.get(path)?.diff?.places[id], showsLine: under < 0 }
    return (
      <div className="min-w-0 flex-1 border-y bg-panel py-2 pr-1.5 pl-3">
        {finding ? (
          <FindingCard {...{ task, finding }} {...placed} />
        ) : (
          <CommentCard
            {...{ taskId, id }}
            {...placed}
            onBegun={id === fresh ? () => setFresh(undefined) : undefined}
          />
        )}
      </div>
    )
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col" onFocus={takeCommands}>
      <LongDiff
        ref={view}
        label={canFold ? 'Diff of all files' : `Diff of ${current.path}`}
        sections={sections}
        current={sections[indexes.get(current.path) ?? 0] as Section}
        onCurrent={(path) => onCurrent?.(path)}
        onReach={useCallback((...paths: string[]) => setReached(paths), [])}
        renderHeader={header}
        renderLead={lead}
        renderInsert={card}
        reveal={fresh ?? sought}
        onRevealed={() => sought && useReview.setState({ soughtFinding: undefined })}
        onExpand={expand}
        onComment={review && comment}
        onDiscard={review && discard}
      />
    </div>
  )
}
