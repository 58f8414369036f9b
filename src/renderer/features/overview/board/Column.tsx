import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { StateIcon } from '@/ui/StateIcon'
import { VirtualList } from '@/ui/VirtualList'
import { CARD_HEIGHT, Card } from './Card'
import type { FilledColumn } from './columns'
import { useCardDrag } from './use-card-drag'

const ROW_HEIGHT = CARD_HEIGHT + 8
const itself = (id: string): string => id
const rowHeight = (): number => ROW_HEIGHT

interface Props extends FilledColumn {
  selected: string | undefined
  /** At the end of its head. */
  note?: string
}

export function Column({ stage, ids, whenEmpty, selected, note }: Props): ReactElement {
  const { look, word: title } = STAGE_LABELS[stage]
  const drag = useCardDrag(ids, ROW_HEIGHT)
  const rank = useEngine(({ tasks }) => tasks[selected ?? '']?.rank)
  const isOrdered = stage === 'backlog'

  function card(id: string): ReactElement {
    const own = <Card id={id} isSelected={id === selected} />
    if (!isOrdered) return own
    const isBeforeGap = drag.gap === ids.length && id === ids.at(-1)
    return (
      <div {...drag.card(id)} className="relative">
        <div className={clsx(id === drag.dragged && 'opacity-40')}>{own}</div>
        {drag.gap !== undefined && (isBeforeGap || id === ids[drag.gap]) && (
          <div
            className={clsx(
              'absolute inset-x-0 h-0.5 rounded-full bg-accent',
              isBeforeGap ? 'bottom-0' : '-top-1.25',
            )}
          />
        )}
      </div>
    )
  }

  return (
    <div role="group" aria-label={title} className="flex min-h-0 flex-1 flex-col rounded-lg bg-panel pb-1.5">
      <p className="flex shrink-0 items-center gap-2 px-3 pt-2.5 pb-0.5 font-medium whitespace-nowrap">
        <StateIcon look={look} />
        {title}
        <span className="font-normal text-faint tabular-nums">{ids.length}</span>
        {note && ids.length > 0 && (
          <span className="ml-auto truncate text-xs font-normal text-faint tabular-nums">{note}</span>
        )}
      </p>
      {ids.length === 0 && <p className="px-3 pt-3 text-xs text-faint">{whenEmpty}</p>}
      <VirtualList
        items={ids}
        keyOf={itself}
        heightOf={rowHeight}
        reveal={selected}
        revealAgain={rank}
        attributes={isOrdered ? drag.list : undefined}
        className="px-1.5"
      >
        {card}
      </VirtualList>
    </div>
  )
}
