import type { Task } from '@shared/model'
import type { Choice } from '@/ui/ChoiceList'

/** The branches of a task and of all that stands on it, none of which can be its base. */
function branchesFrom(task: Task, tasks: Task[]): Set<string | null> {
  const stack = new Map([[task.id, task.branch]])
  for (const id of stack.keys())
    for (const other of tasks) if (other.onTaskId === id) stack.set(other.id, other.branch)
  return new Set(stack.values())
}

/** The default branch, then tasks by their titles, then the rest. `moving` is the task that the base is for. */
export function baseChoices(
  { branches, defaultBranch }: { branches: string[]; defaultBranch?: string },
  tasks: Task[],
  moving?: Task,
): Choice[] {
  const barred = moving && branchesFrom(moving, tasks)
  const titles = new Map(
    tasks.flatMap(({ worktree, archived, branch, title }) =>
      worktree && !archived ? [[branch, title]] : [],
    ),
  )
  const rank = (name: string): number => (name === defaultBranch ? 0 : titles.has(name) ? 1 : 2)
  return branches
    .filter((name) => !barred?.has(name))
    .sort((a, b) => rank(a) - rank(b))
    .map((name) => {
      if (name === defaultBranch) return { value: name, label: name, note: 'default' }
      const title = titles.get(name)
      return title ? { value: name, label: title, note: name, keywords: name } : { value: name, label: name }
    })
}
