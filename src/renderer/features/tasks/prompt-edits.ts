// A prompt that is being edited is kept until it is saved or discarded, also if its task starts meanwhile.
import { create } from 'zustand'
import type { Params, Result } from '@shared/contract'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { persist } from '@/engine/persist'
import { without } from '@/engine/store'
import type { Held } from '@/engine/store'

export const usePromptEdits = create<Record<string, string>>(() => ({}))
/** The prompt and the agent of each task, as they were last read. */
export const useIntents = create<Record<string, Result<'backlog.get'>>>(() => ({}))

export const restorePromptEdits = (): Promise<void> => persist('waiting.prompts', usePromptEdits)

export const dropPromptEdit = ({ id }: Task): void =>
  usePromptEdits.setState((edits) => without(edits, id), true)

export function editPrompt(task: Task, text: string): void {
  if (text === (useIntents.getState()[task.id]?.prompt ?? '')) dropPromptEdit(task)
  else usePromptEdits.setState({ [task.id]: text })
}

export async function readIntent(task: Held<Task>): Promise<void> {
  useIntents.setState({ [task.id]: await engineOf(task).call('backlog.get', { id: task.id }) })
}

/** Makes these changes together with the edited prompt, so that a task that they start has it. */
export async function savePrompt(
  task: Held<Task>,
  changes: Omit<Params<'tasks.update'>, 'id'> = {},
): Promise<void> {
  const { id } = task
  const prompt = usePromptEdits.getState()[id]
  if (prompt?.trim() === '') throw new Error('Its prompt is empty. Write one, or discard your edit.')
  await engineOf(task).call('tasks.update', { id, prompt, ...changes })
  if (prompt === undefined) return
  useIntents.setState(({ [id]: intent }) => (intent ? { [id]: { ...intent, prompt } } : {}))
  // Typing may have gone on meanwhile.
  if (usePromptEdits.getState()[id] === prompt) dropPromptEdit(task)
}
