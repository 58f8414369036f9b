// What Muster asks of an agent on the user's behalf.
import type { Task } from '@shared/model'
import type { Landing } from '@shared/review'

const listed = (paths: string[]): string => paths.map((path) => `- ${path}`).join('\n')
const COMMIT_AND_RESOLVE = 'resolve the conflicts so that both sides’ intent is kept, and finish the rebase.'

export function askToRebase({ base }: Task, paths: string[]): string {
  return `Your changes conflict with ${base} in:\n${listed(paths)}\n\nCommit your work, run \`git rebase ${base}\`, ${COMMIT_AND_RESOLVE}`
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
): string {
  if (failure === 'conflict') return askToRebase(task, output.split('\n'))
  return (
    `Your changes were merged with the latest ${task.base}, and could not land. ${reason} Fix the cause, and do not weaken any check or hook. ` +
    `If it comes from newer work on ${task.base}, rebase onto that first. The end of the output:\n\n${output}`
  )
}
