import { clsx } from 'clsx'
import { Check, ChevronDown, ChevronRight, MessageSquare } from 'lucide-react'
import { useId, useMemo, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { ChangedFile } from '@shared/review'
import { plural } from '@shared/text'
import { ChangeSize } from '@/ui/ChangeSize'
import { Revealed } from '@/ui/Revealed'
import { VirtualList } from '@/ui/VirtualList'
import { onKeys } from '@/ui/keys'
import { useFocusFromPanel } from './show'
import { withoutFolded } from './tree'
import type { TreeRow } from './tree'

export const TREE_ROW_HEIGHT = 26
const INDENT = 14

const STATUSES: Record<ChangedFile['status'], string> = {
  added: 'text-good',
  modified: 'text-warn',
  deleted: 'text-bad',
  renamed: 'text-accent',
}

interface Props {
  rows: TreeRow[]
  opened: string
  isViewed: (file: ChangedFile) => boolean
  countFindings: (file: ChangedFile) => number
  onOpen: (path: string) => void
  onEnter: () => void
  onDelete?: () => unknown
  onOpenTab: () => void
}

const pathOf = ({ path }: TreeRow): string => path
const rowHeight = (): number => TREE_ROW_HEIGHT

export function FileTree({
  rows,
  opened,
  isViewed,
  countFindings,
  onOpen,
  onEnter,
  onDelete,
  onOpenTab,
}: Props): ReactElement {
  const id = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const [folded, setFolded] = useState<string[]>([])
  /** The cursor rests on a folder only for as long as the same file is open. */
  const [rest, setRest] = useState<{ folder: string; opened: string }>()
  const shown = useMemo(() => withoutFolded(rows, folded), [rows, folded])
  const cursor = rest?.opened === opened ? rest.folder : opened
  const at = shown.findIndex(({ path }) => path === cursor)
  useFocusFromPanel(scroller)

  function point(row: TreeRow | undefined): void {
    if (!row) return
    setRest(row.file ? undefined : { folder: row.path, opened })
    if (row.file) onOpen(row.path)
  }
  const fold = (path: string, isFolded = !folded.includes(path)): void =>
    setFolded([...folded.filter((other) => other !== path), ...(isFolded ? [path] : [])])
  const isOpenFolder = cursor !== opened && !folded.includes(cursor)
  const parent = shown
    .slice(0, Math.max(0, at))
    .findLast(({ path, file }) => !file && cursor.startsWith(path))

  return (
    <VirtualList
      items={shown}
      keyOf={pathOf}
      heightOf={rowHeight}
      reveal={cursor}
      scrollerRef={scroller}
      className="group/tree px-1.5"
      attributes={{
        role: 'tree',
        'aria-label': 'Changed files',
        'aria-activedescendant': at < 0 ? undefined : id,
        tabIndex: 0,
        onKeyDown: onKeys({
          ArrowDown: () => point(shown[at + 1]),
          ArrowUp: () => point(shown[at - 1]),
          Home: () => point(shown[0]),
          End: () => point(shown.at(-1)),
          ArrowLeft: () => (isOpenFolder ? fold(cursor) : point(parent)),
          ArrowRight: () => fold(cursor, false),
          Enter: () => (cursor === opened ? onEnter() : fold(cursor)),
          Delete: cursor === opened ? onDelete : undefined,
        }),
      }}
    >
      {(row) => {
        const { path, name, depth, file } = row
        const findings = file ? countFindings(file) : 0
        const Chevron = folded.includes(path) ? ChevronRight : ChevronDown
        return (
          <div
            id={path === cursor ? id : undefined}
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={path === opened}
            aria-expanded={file ? undefined : !folded.includes(path)}
            title={path}
            style={{ paddingLeft: 6 + depth * INDENT }}
            className={clsx(
              'flex h-full items-center gap-1.5 rounded-md pr-1.5 -outline-offset-1 outline-accent',
              path === opened ? 'bg-selected' : 'hover:bg-hover',
              path === cursor && 'group-focus-visible/tree:outline',
            )}
            onDoubleClick={file && onOpenTab}
            onClick={() => {
              point(row)
              if (!file) fold(path)
            }}
          >
            {file ? (
              <span
                role="img"
                aria-label={file.status}
                className={clsx(
                  'w-3.5 shrink-0 text-center font-mono text-xs font-semibold',
                  STATUSES[file.status],
                )}
              >
                {file.status.charAt(0).toUpperCase()}
              </span>
            ) : (
              <Chevron className="text-faint" />
            )}
            <span className={clsx('mr-auto truncate', (!file || isViewed(file)) && 'text-faint')}>
              <Revealed text={name} />
            </span>
            {findings > 0 && (
              <span
                role="img"
                aria-label={plural(findings, 'finding')}
                className="flex items-center gap-0.5 text-xs text-soft"
              >
                <MessageSquare className="text-accent" />
                {findings}
              </span>
            )}
            {file && isViewed(file) && <Check aria-label="Viewed" className="text-faint" />}
            {file?.isBinary && <span className="text-xs text-faint">binary</span>}
            {file && file.added + file.removed > 0 && <ChangeSize changes={{ ...file, files: 1 }} />}
          </div>
        )
      }}
    </VirtualList>
  )
}
