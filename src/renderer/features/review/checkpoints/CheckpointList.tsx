import { clsx } from 'clsx'
import { useId, useRef } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { VirtualList } from '@/ui/VirtualList'
import { formatMoment } from '@/ui/format'
import { onKeys } from '@/ui/keys'
import { useFocusFromPanel } from '../changes/show'
import type { Named } from './describe'

const ROW_HEIGHT = 28

const idOf = ({ id }: Named): string => id
const rowHeight = (): number => ROW_HEIGHT

interface Props {
  checkpoints: Named[]
  selected: Named
  onSelect: (id: string) => void
}

export function CheckpointList({ checkpoints, selected, onSelect }: Props): ReactElement {
  const elementId = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const sessions = useEngine((state) => state.sessions)
  const move = (step: number) => () =>
    onSelect((checkpoints[checkpoints.indexOf(selected) + step] ?? selected).id)
  useFocusFromPanel(scroller)

  return (
    <div
      className="flex max-h-[28%] shrink-0 flex-col border-b py-1"
      style={{ height: checkpoints.length * ROW_HEIGHT + 9 }}
    >
      <VirtualList
        items={checkpoints}
        keyOf={idOf}
        heightOf={rowHeight}
        reveal={selected.id}
        scrollerRef={scroller}
        className="group/list px-1.5"
        attributes={{
          role: 'listbox',
          'aria-label': 'Checkpoints',
          'aria-activedescendant': elementId,
          tabIndex: 0,
          onKeyDown: onKeys({ ArrowDown: move(1), ArrowUp: move(-1) }),
        }}
      >
        {({ id, name, at, sessionId = '', approximate, leftOut, discarded, isUndone }) => (
          <div
            id={id === selected.id ? elementId : undefined}
            role="option"
            aria-selected={id === selected.id}
            className={clsx(
              'flex h-full items-center gap-2 rounded-md px-1.5 whitespace-nowrap -outline-offset-1 outline-accent',
              id === selected.id ? 'bg-selected group-focus-visible/list:outline' : 'hover:bg-hover',
            )}
            onClick={() => onSelect(id)}
          >
            <span className="max-w-3/4 shrink-0 truncate">{name}</span>
            <span className="mr-auto truncate text-xs text-faint">
              {[
                sessions[sessionId]?.name,
                isUndone && 'undone',
                discarded?.hunk?.quote,
                approximate && 'approximate',
                leftOut && 'files left out',
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
            <time className="text-xs text-faint tabular-nums">{formatMoment(at)}</time>
          </div>
        )}
      </VirtualList>
    </div>
  )
}
