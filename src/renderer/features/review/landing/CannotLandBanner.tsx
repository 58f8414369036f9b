import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { askToChangeBase, canPush, pushTask } from '@/features/tasks/upstream/task-actions'
import { Banner } from '@/ui/Banner'
import { askToOpenPull } from '../github/actions'
import { hasOpenPull } from '../github/describe'
import { useGitHub } from '../github/status'
import { hasWorkToLand } from './describe'

/** Stands in for Land. A task with a pull request has already taken the way out. */
export function CannotLandBanner({ task }: { task: Held<Task> }): ReactElement | null {
  const isOnGitHub = Boolean(useGitHub(task.projectId)?.repository)
  if (!task.cannotLand || !hasWorkToLand(task) || hasOpenPull(task)) return null
  return (
    <Banner
      look="idle"
      actions={{
        'Open pull request…': isOnGitHub ? () => askToOpenPull(task) : undefined,
        Push: !isOnGitHub && canPush(task) ? () => pushTask(task) : undefined,
        'Change base…': () => askToChangeBase(task),
      }}
    >
      This task cannot land here. {task.cannotLand}
    </Banner>
  )
}
