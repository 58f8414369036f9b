import type { Session, Task } from '@shared/model'
import type { Listener } from '@shared/preview-contract'
import type { ProcessInfo } from '../processes/system'

const MOST_LISTENERS = 50

/** An agent's own server, such as OpenCode's, is nothing that the task serves. */
export function isAgentItself(
  info: ProcessInfo,
  members: ProcessInfo[],
  session: Pick<Session, 'provider' | 'role'> | undefined,
  enginePid = process.pid,
): boolean {
  if (!session || session.role || ['shell', 'custom'].includes(session.provider)) return false
  if (info.ppid === enginePid) return true
  // A launcher from npm hands its arguments on to the real program.
  const launcher = members.find(({ pid, ppid }) => pid === info.ppid && ppid === enginePid)
  const args = info.argv().slice(1)
  return args.length > 0 && launcher?.argv().slice(-args.length).join('\0') === args.join('\0')
}

/** One for each port that `servers` listen on: those of the task's own range first, and then by number. */
export function listenersOf(
  servers: Pick<ProcessInfo, 'pid' | 'name'>[],
  ports: [pid: number, port: number][],
  range: Task['ports'],
): Listener[] {
  const isOwn = (port: number): number => Number(range && port >= range.first && port <= range.last) || 0
  const all = servers.flatMap(({ pid, name }) =>
    ports.filter(([owner]) => owner === pid).map(([, port]) => ({ port, pid, name })),
  )
  return [...new Map(all.reverse().map((listener) => [listener.port, listener])).values()]
    .sort((a, b) => isOwn(b.port) - isOwn(a.port) || a.port - b.port)
    .slice(0, MOST_LISTENERS)
}
