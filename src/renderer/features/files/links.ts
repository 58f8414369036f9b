import { LIMITS } from '@shared/limits'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { FileLinks } from '@/ui/markdown/file-links'
import { openFile } from './open'

/** Names that are asked for together share one call. */
export function linksIn(taskId: string): FileLinks {
  let batch: { names: string[]; answer: Promise<(string | null)[]> } | undefined

  async function ask(names: string[]): Promise<(string | null)[]> {
    await Promise.resolve()
    if (batch?.names === names) batch = undefined
    const task = useEngine.getState().tasks[taskId]
    return task ? (await engineOf(task).call('files.locate', { taskId, names })).paths : []
  }

  return {
    async locate(name) {
      if (name.length > LIMITS.pathLength || name.includes('\0')) return undefined
      if (!batch || batch.names.length === LIMITS.pathsAtOnce) {
        const names: string[] = []
        // Without an answer, a name is just text.
        batch = { names, answer: ask(names).catch(() => []) }
      }
      const index = batch.names.push(name) - 1
      return (await batch.answer)[index] ?? undefined
    },
    onNewFiles: (listener) =>
      useEngine.subscribe(
        (now, before) =>
          now.tasks[taskId]?.changes?.files !== before.tasks[taskId]?.changes?.files && listener(),
      ),
    open: (path, { line, column }) => openFile({ id: taskId }, path, line, column),
  }
}
