import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import { hasCheckout } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { reportSentAfter, whyAtWork } from '@/features/agents/task-agents'
import { baseNameOf, caveatOf } from '@/features/projects/upstream/describe'
import { whileShown } from '@/features/projects/upstream/under-way'
import { ChoiceDialog } from '@/ui/ChoiceDialog'
import type { MenuEntry } from '@/ui/Menu'
import { openDialog, toast } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'
import { offerUndo } from '../undo'
import { ChangeBaseDialog } from './ChangeBaseDialog'

const NAMED_PATHS = 3

const remotesOf = ({ projectId }: Task): string[] => useEngine.getState().projects[projectId]?.remotes ?? []

/** An engine that tells no stage cannot move a task either. */
export const hasBase = (task: Held<Task>): boolean =>
  Boolean(task.worktree && task.base) && hasCheckout(task) && !task.isStageUnknown

export const hasBranch = (task: Held<Task>): boolean => hasBase(task) && task.branch !== null
export const canPush = (task: Held<Task>): boolean => hasBranch(task) && remotesOf(task).length > 0
export const canChooseRemote = (task: Held<Task>): boolean => hasBranch(task) && remotesOf(task).length > 1

export async function updateFromBase(task: Held<Task>): Promise<void> {
  const { id, title, projectId } = task
  const result = await whileShown(id, 'updating', () => engineOf(task).call('tasks.updateFromBase', { id }))
  const { undo, conflict } = result
  const base = baseNameOf(result.task)
  const caveat = task.onTaskId ? undefined : caveatOf(useEngine.getState().projects[projectId]?.upstream)
  if (conflict) {
    const where = conflict.paths.length > 0 ? ` in ${someOf(conflict.paths, NAMED_PATHS)}` : ''
    reportSentAfter(`“${title}” conflicts with ${base}${where}.`, conflict)
  } else if (undo) offerUndo(task, sentences(`Updated “${title}” from ${base}.`, caveat), { undo })
  else toast(sentences(`“${title}” is up to date with ${base}.`, caveat))
}

export const askToChangeBase = (task: Held<Task>): void => openDialog(<ChangeBaseDialog task={task} />)

/** Without a `remote`, it goes where `git push` would send it. */
export async function pushTask(task: Held<Task>, remote?: string): Promise<void> {
  const { id, branch } = task
  await whileShown(id, 'pushing', () => engineOf(task).call('tasks.push', { id, remote }))
  const { files } = await engineOf(task).call('review.changes', { taskId: id, scope: 'uncommitted' })
  const target = remote ?? (canChooseRemote(task) ? undefined : remotesOf(task)[0])
  const leftOut = files.length > 0 ? ', without what is uncommitted' : ''
  toast(`Pushed ${branch}${target ? ` to ${target}` : ''}${leftOut}.`)
}

export function askWhereToPush(task: Held<Task>): void {
  openDialog(
    <ChoiceDialog
      title={`Push “${task.title}”`}
      label="Remote"
      choices={remotesOf(task).map((name) => ({ value: name, label: name }))}
      onChoose={(remote) => pushTask(task, remote)}
    >
      Its commits go there as {task.branch}.
    </ChoiceDialog>,
  )
}

export function baseMenu(task: Held<Task>): MenuEntry[] {
  const atWork = whyAtWork(useEngine.getState(), task.id)
  const offers: [boolean, MenuEntry][] = [
    [hasBase(task), { label: 'Update from Base', refusal: atWork, run: () => updateFromBase(task) }],
    [hasBase(task), { label: 'Change Base…', run: () => askToChangeBase(task) }],
    [canPush(task), { label: 'Push', run: () => pushTask(task) }],
    [canChooseRemote(task), { label: 'Push To…', run: () => askWhereToPush(task) }],
  ]
  return offers.flatMap(([applies, entry]) => (applies ? entry : []))
}
