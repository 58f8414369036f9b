import { useEffect, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { reasonOf } from '@/engine/task-look'
import { takeNextAction } from '@/features/overview/next-action'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { onKeys } from '@/ui/keys'
import { useOverlays } from '@/ui/overlays'
import { Edges } from './Edges'
import { GraphNode, nodeElementId } from './GraphNode'
import { moveInGraph } from './layout'
import type { Layout } from './layout'

const MOVES = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End']
const DOTS = 'bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[20px_20px] bg-local'

const select = (selectedCard: string | undefined): void => useWorkspace.setState({ selectedCard })

export function Graph({ layout }: { layout: Layout }): ReactElement {
  const { nodes, width, height } = layout
  const selected = useWorkspace(({ selectedCard }) => nodes.find(({ id }) => id === selectedCard)?.id)
  const [hovered, setHovered] = useState<string>()
  const task = useEngine(({ tasks }) => tasks[selected ?? ''])
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const list = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!hasDialog) list.current?.focus()
  }, [hasDialog])

  useEffect(() => {
    // Commands act on what is selected, so that has to be in the graph.
    if (!selected) return select(undefined)
    document.getElementById(nodeElementId(selected))?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [selected])

  const keys = onKeys({
    ...Object.fromEntries(MOVES.map((key) => [key, () => select(moveInGraph(layout, selected, key))])),
    Enter: task && (() => showWorkspace(task.id)),
    a: () => takeNextAction(task),
  })

  return (
    <>
      <div
        ref={list}
        role="listbox"
        aria-label="What waits for what"
        aria-activedescendant={selected && nodeElementId(selected)}
        tabIndex={0}
        className={`grid min-h-0 flex-1 overflow-auto outline-none ${DOTS}`}
        onKeyDown={keys}
      >
        <div className="m-auto p-6 phone:p-3">
          <div className="relative" style={{ width, height }}>
            <Edges layout={layout} lit={hovered ?? selected} />
            {nodes.map((node) => (
              <GraphNode key={node.id} {...node} isSelected={node.id === selected} onHover={setHovered} />
            ))}
          </div>
        </div>
      </div>
      <p className="flex shrink-0 justify-between gap-6 border-t px-4 py-1.5 text-xs text-faint phone:hidden">
        <span className="truncate text-soft">{task && reasonOf(task)}</span>
        <span className="shrink-0">
          Arrow keys follow the lines · Enter opens · A takes the task’s action
        </span>
      </p>
    </>
  )
}
