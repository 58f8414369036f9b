// What Muster asks of an agent on the user's behalf.
import type { Task } from '@shared/model'
import type { Landing } from '@shared/review'

const listed = (paths: string[]): string => paths.map((path) => `- ${path}`).join('\n')
const COMMIT_AND_RESOLVE =
  'resolve the conflicts so that both sides’ intent is kept, and finish what git has begun.'

const inCode = (commands: string[]): string => commands.map((command) => `\`${command}\``).join(', then ')

/** `commands` bring the task up to its base. */
export function askToUpdate(base: string | null, paths: string[], commands: string[]): string {
  const lead =
    paths.length > 0
      ? `Your changes conflict with ${base} in:\n${listed(paths)}`
      : `Your branch has to move on to ${base}.`
  return `${lead}\n\nCommit your work, run ${inCode(commands)}, ${COMMIT_AND_RESOLVE}`
}

/** The other task may not have committed anything, so its files are named as well as its branch. */
export function askToMakeWay({ title, branch, path }: Task, paths: string[]): string {
  return (
    `Your changes conflict with those of another task, "${title}", in:\n${listed(paths)}\n\n` +
    `Its branch is ${branch}, and its files, committed or not, are in ${path}. Do not change them. ` +
    `If its changes are committed, commit your work, run \`git rebase ${branch}\`, ${COMMIT_AND_RESOLVE} ` +
    'If they are not, change your own work so that it no longer collides with them.'
  )
}

export function askToFix(
  task: Task,
  { failure, reason, output = '' }: Pick<Landing, 'failure' | 'reason' | 'output'>,
  commands: string[],
): string {
  if (failure === 'conflict') return askToUpdate(task.base, output.split('\n'), commands)
  return (
    `Your changes were merged with the latest ${task.base}, and could not land. ${reason} Fix the cause, and do not weaken any check or hook. ` +
    `If it comes from newer work on ${task.base}, commit and run ${inCode(commands)} first. The end of the output:\n\n${output}`
  )
}
