import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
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
import { Zoom, zoomedBy } from './Zoom'
import { moveInGraph } from './layout'
import type { Layout } from './layout'

const MOVES = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End']
const DOTS = 'bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[20px_20px] bg-local'

const select = (selectedCard: string | undefined): void => useWorkspace.setState({ selectedCard })

/** Where a graph that is larger than the window opens. */
function liveliestOf({ nodes }: Layout): string | undefined {
  const { tasks } = useEngine.getState()
  const firsts = ['needs-you', 'working', 'backlog'].map((stage) =>
    nodes.find(({ id }) => tasks[id]?.stage === stage),
  )
  return (firsts.find(Boolean) ?? nodes[0])?.id
}

export function Graph({ layout }: { layout: Layout }): ReactElement {
  const { nodes, width, height } = layout
  const selected = useWorkspace(({ selectedCard }) => nodes.find(({ id }) => id === selectedCard)?.id)
  const [hovered, setHovered] = useState<string>()
  const [zoom, setZoom] = useState(1)
  const stepZoom = (step: number): void => setZoom(zoomedBy(zoom, step))
  const task = useEngine(({ tasks }) => tasks[selected ?? ''])
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const list = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!hasDialog) list.current?.focus()
  }, [hasDialog])

  const centre = useEffectEvent(() =>
    document
      .getElementById(nodeElementId(selected ?? liveliestOf(layout) ?? ''))
      ?.scrollIntoView({ block: 'center', inline: 'center' }),
  )
  useLayoutEffect(() => {
    centre()
  }, [zoom])

  useEffect(() => {
    // Commands act on what is selected, so that has to be in the graph.
    if (!selected) return select(undefined)
    document.getElementById(nodeElementId(selected))?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [selected])

  const keys = onKeys({
    ...Object.fromEntries(MOVES.map((key) => [key, () => select(moveInGraph(layout, selected, key))])),
    Enter: task && (() => showWorkspace(task.id)),
    '-': () => stepZoom(-1),
    '+': () => stepZoom(1),
    '=': () => stepZoom(1),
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
          <div className="relative" style={{ width, height, zoom }}>
            <Edges layout={layout} lit={hovered ?? selected} />
            {nodes.map((node) => (
              <GraphNode key={node.id} {...node} isSelected={node.id === selected} onHover={setHovered} />
            ))}
          </div>
        </div>
      </div>
      <div className="flex shrink-0 items-center gap-5 border-t py-0.5 pr-2 pl-4 text-xs text-faint">
        <p className="min-w-0 flex-1 truncate">
          {task ? (
            <span className="text-soft">{reasonOf(task)}</span>
          ) : (
            <span className="phone:hidden">
              Arrow keys follow the lines · Enter opens · A takes the task’s action
            </span>
          )}
        </p>
        <Zoom zoom={zoom} onStep={stepZoom} />
      </div>
    </>
  )
}
