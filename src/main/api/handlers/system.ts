import { isAbsolute } from 'node:path'
import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Connection } from '../rpc/connection'
import { readFile } from './file-access'
import type { Processes } from '../../processes/processes'
import type { SessionProcesses } from '../../sessions/session-processes'
import type { Sessions } from '../../sessions/sessions'
import type { Store } from '../../store/store'
import type { FileWriter } from './file-access'
import type { Handlers } from '../rpc/rpc'
import { toBytes } from './terminals'

interface Needed {
  store: Store
  processes: Processes
  sessions: Sessions
  sessionProcesses: SessionProcesses
  files: FileWriter
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000

type SystemMethod = Extract<Method, `${'command' | 'fs' | 'processes'}.${string}`>

export function systemHandlers({
  store,
  processes,
  sessions,
  sessionProcesses,
  files,
}: Needed): Pick<Handlers<Connection>, SystemMethod> {
  const running = new Map<AbortController, string | undefined>()

  return {
    async 'command.exec'({ command, cwd, timeoutMs = DEFAULT_TIMEOUT_MS, requestId }, connection) {
      if (!isAbsolute(cwd)) throw new MusterError('invalid', `"cwd" must be an absolute path, not ${cwd}.`)
      if (running.size >= LIMITS.commandsAtOnce)
        throw new MusterError('busy', `${LIMITS.commandsAtOnce} commands are already running.`)
      const cancel = new AbortController()
      running.set(cancel, requestId)
      const unsubscribe = connection.closed.on(() => cancel.abort())
      try {
        const result = await processes.run({
          label: 'command',
          command,
          cwd,
          timeoutMs,
          maxBytes: LIMITS.commandOutputBytes,
          signal: cancel.signal,
        })
        const { code, signal, stdout, stderr, truncated, ended, stop } = result
        return {
          exitCode: ended === 'exit' ? code : null,
          signal,
          stdout: stdout.toString(),
          stderr: stderr.toString(),
          truncated,
          ended,
          stop,
        }
      } finally {
        unsubscribe()
        running.delete(cancel)
      }
    },
    'command.cancel'({ id }) {
      const [cancel] = [...running].find(([, requestId]) => requestId === id) ?? []
      cancel?.abort()
      return { cancelled: cancel !== undefined }
    },

    'fs.read': async ({ path }) => ({ data: await readFile(path) }),
    'fs.write': ({ path, data }) => files.write(path, toBytes(data)).then(() => ({})),

    'processes.list': async ({ taskId }) => ({
      processes: await sessionProcesses.list(store.tasks.get(taskId).id),
    }),
    'processes.ports': async ({ taskId }) => ({
      listeners: await sessionProcesses.listeners(store.tasks.get(taskId)),
    }),
    async 'processes.stop'({ taskId, pid, start }) {
      // A session's own process is stopped as that session, so that it does not look like a crash.
      const session = store.sessions
        .of(taskId)
        .find((known) => known.pid === pid && sessions.treeOf(known.id)?.root?.start === start)
      return {
        stop: session
          ? (await sessions.stop(session.id)).stop
          : await sessionProcesses.stop(taskId, { pid, start }),
      }
    },
  }
}
