import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { Checkbox } from '@/ui/Checkbox'
import { FormDialog } from '@/ui/FormDialog'
import { DroppedList, DroppedNotice } from './Dropped'
import { Losses } from './Losses'
import { StakesDialog } from './StakesDialog'

interface Props {
  task: Held<Task>
}

export function RenameDialog({ task }: Props): ReactElement {
  const [title, setTitle] = useState(task.title)
  return (
    <FormDialog
      title="Rename task"
      action="Rename"
      isDisabled={!title.trim()}
      onSubmit={() => engineOf(task).call('tasks.update', { id: task.id, title })}
    >
      <input
        aria-label="Title"
        className="field"
        maxLength={LIMITS.titleLength}
        value={title}
        onChange={({ target }) => setTitle(target.value)}
      />
      {task.branch && <p className="text-xs text-faint">Its branch and folder keep their names.</p>}
    </FormDialog>
  )
}

type Stakes = Result<'tasks.inspect'>

const inspect = (task: Held<Task>): Promise<Stakes> => engineOf(task).call('tasks.inspect', { id: task.id })

function useStops(task: Task): string {
  const live = useEngine(
    (state) => sessionsIn(state, task.id).filter((session) => session.state !== 'exited').length,
  )
  return live > 0 ? `This stops ${plural(live, 'session')}. ` : ''
}

const IN_PLACE = 'The task works in the project’s own folder, which is not touched.'

export function ArchiveDialog({ task }: Props): ReactElement {
  const stops = useStops(task)
  const effect = task.worktree
    ? 'Its worktree is removed after its work is saved. The branch stays, and Restore brings the task back.'
    : IN_PLACE
  const unsaved = task.unsaved ? ` Your unsaved edits to ${someOf(task.unsaved, 3)} are kept with it.` : ''
  return (
    <StakesDialog
      title={`Archive “${task.title}”?`}
      action="Archive"
      question={{
        inspect: () => inspect(task),
        signatureOf: ({ confirmations }) => confirmations.archive,
        losesAnything: ({ dropped }) => dropped.length > 0,
        act: ({ confirmations }) =>
          engineOf(task).call('tasks.archive', { id: task.id, confirm: confirmations.archive }),
      }}
      summary={stops + effect + unsaved}
    >
      {({ dropped, uncommitted }) =>
        dropped.length > 0 ? (
          <DroppedNotice host={task.host}>
            <DroppedList dropped={dropped} />
          </DroppedNotice>
        ) : (
          task.worktree && (
            <p>
              {uncommitted > 0
                ? `${plural(uncommitted, 'uncommitted file')} will be saved, and nothing`
                : 'Nothing'}{' '}
              will be dropped.
            </p>
          )
        )
      }
    </StakesDialog>
  )
}

export function DeleteDialog({ task }: Props): ReactElement {
  const stops = useStops(task)
  const [isBranchTicked, setBranchTicked] = useState(false)
  const deletesBranch = ({ ownCommits }: Stakes): boolean => isBranchTicked && ownCommits > 0
  const effect = task.worktree
    ? `Its ${task.archived ? 'archive' : 'worktree'}, its checkpoints and its terminals’ output are deleted for good.`
    : `${IN_PLACE} Its checkpoints and its terminals’ output are deleted for good.`

  function list(stakes: Stakes): ReactElement {
    const commits = plural(stakes.ownCommits, 'commit')
    const losses = [...stakes.losses, ...(deletesBranch(stakes) ? [`${commits} on ${task.branch}`] : [])]
    return (
      <>
        {task.stage === 'landed' && <p>Its changes have landed.</p>}
        <Losses losses={losses} />
        {stakes.ownCommits > 0 && (
          <Checkbox isOn={isBranchTicked} onChange={setBranchTicked}>
            Also delete its branch, with {commits} that no other branch has
          </Checkbox>
        )}
      </>
    )
  }

  return (
    <StakesDialog
      title={`Delete “${task.title}”?`}
      action="Delete"
      isDangerous
      question={{
        inspect: () => inspect(task),
        signatureOf: ({ confirmations }) => confirmations.delete,
        losesAnything: (stakes) => stakes.losses.length > 0 || deletesBranch(stakes),
        act: (stakes) =>
          engineOf(task).call('tasks.delete', {
            id: task.id,
            confirm: stakes.confirmations.delete,
            deleteBranch: deletesBranch(stakes) || undefined,
          }),
      }}
      summary={stops + effect}
    >
      {list}
    </StakesDialog>
  )
}
