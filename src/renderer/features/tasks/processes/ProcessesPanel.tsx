import { CircleStop, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task, TaskProcess } from '@shared/model'
import { formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { PortButton } from '@/features/hosts/PortButton'
import { PANEL_WIDTH, hidePanel } from '@/shell/panels/store'
import { IconButton } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { attempt, toast } from '@/ui/overlays'
import { groupOf, headingOf } from './groups'
import { inTreeOrder } from './tree-order'
import { useProcesses } from './use-processes'

const DEEPEST_INDENT = 6

/** Without the folders, or a shell's script, which would fill the row. */
const shortCommand = ({ command, name }: TaskProcess): string =>
  command.replace(/(^| )\S*[\\/]/g, '$1').replace(/^(\w*sh) -l?c .*/, '$1') || name

function Row({ task, info, depth }: { task: Held<Task>; info: TaskProcess; depth: number }): ReactElement {
  const { pid, start, name, command, cpuPercent, memoryBytes, ports } = info
  async function stop(): Promise<void> {
    const { stop: evidence } = await engineOf(task).call('processes.stop', { taskId: task.id, pid, start })
    if (evidence === 'unverified') toast(`${name} could not be shown to have ended.`, 'error')
  }
  return (
    <li
      className="rounded-md pr-0.5 text-xs hover:bg-hover"
      style={{ paddingLeft: 6 + 10 * Math.min(depth, DEEPEST_INDENT) }}
    >
      <div className="flex h-7 items-center gap-1">
        <span className="min-w-0 flex-1 truncate" title={`${command}\npid ${pid}`}>
          {shortCommand(info)}
        </span>
        <span className="w-9 text-right text-faint tabular-nums">
          {cpuPercent === undefined ? '' : `${Math.round(cpuPercent)}%`}
        </span>
        <span className="w-12 text-right whitespace-nowrap text-faint tabular-nums">
          {formatBytes(memoryBytes)}
        </span>
        <IconButton label={`Stop ${name}`} onClick={() => attempt(stop)}>
          <CircleStop />
        </IconButton>
      </div>
      {ports.map((port) => (
        <PortButton key={port} host={task.host} port={port} />
      ))}
    </li>
  )
}

export function ProcessesPanel({ task }: { task: Held<Task> }): ReactElement {
  const { value: processes, error } = useProcesses(task.id, task.host)
  const sessions = useEngine((state) => state.sessions)
  const groups = [...new Set(processes?.map(groupOf))]
  const memory = processes?.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0)

  return (
    <aside
      id="processes"
      aria-label="Processes"
      className="flex shrink-0 flex-col border-l bg-panel"
      style={{ width: PANEL_WIDTH }}
    >
      <div className="flex h-8.5 shrink-0 items-center gap-2 border-b pr-2 pl-3">
        <h2 className="font-medium">Processes</h2>
        <span className="mr-auto text-xs text-faint tabular-nums">{memory ? formatBytes(memory) : ''}</span>
        <IconButton label="Hide processes" onClick={hidePanel}>
          <X />
        </IconButton>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto p-1.5">
        {error && <Notice kind="error">{error}</Notice>}
        {!error && groups.length === 0 && (
          <p className="p-1.5 text-faint">{processes ? 'Nothing is running.' : 'Looking…'}</p>
        )}
        {groups.map((group) => {
          const heading = headingOf(group, sessions)
          return (
            <section key={group} aria-label={heading} className="mb-2">
              <h3 className="px-1.5 py-1 text-xs font-medium text-faint">{heading}</h3>
              <ul>
                {inTreeOrder(processes?.filter((info) => groupOf(info) === group) ?? []).map(
                  ({ info, depth }) => (
                    <Row key={info.pid} task={task} info={info} depth={depth} />
                  ),
                )}
              </ul>
            </section>
          )
        })}
      </div>
      {task.ports && (
        <p className="border-t px-3 py-2 text-xs text-faint">
          This task’s ports: {task.ports.first} to {task.ports.last}
        </p>
      )}
    </aside>
  )
}
