import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { formatBytes, plural } from '@shared/text'
import { engineOf } from '../engine/connection'
import { sessionsIn, useSetting } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { Checkbox } from '../ui/Checkbox'
import { FormDialog } from '../ui/FormDialog'
import { Notice } from '../ui/Notice'
import { useLoaded } from '../ui/use-loaded'
import type { Loaded } from '../ui/use-loaded'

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
      <p className="text-xs text-faint">Its branch and folder keep their names.</p>
    </FormDialog>
  )
}

function useStakes(task: Held<Task>): Loaded<Result<'tasks.inspect'>> & { stops: string } {
  const live = useEngine(
    (state) => sessionsIn(state, task.id).filter((session) => session.state !== 'exited').length,
  )
  return {
    ...useLoaded(task.id, () => engineOf(task).call('tasks.inspect', { id: task.id })),
    stops: live > 0 ? `This stops ${plural(live, 'session')}. ` : '',
  }
}

function Checking({ error }: { error?: string }): ReactElement {
  return error ? <Notice kind="error">{error}</Notice> : <p className="text-faint">Checking its files…</p>
}

const IN_PLACE = 'The task works in the project’s own folder, which is not touched.'

export function ArchiveDialog({ task }: Props): ReactElement {
  const { value: stakes, error, stops } = useStakes(task)
  const budget = useSetting('archiveIgnoredMb', task.host)
  return (
    <FormDialog
      title={`Archive “${task.title}”?`}
      action="Archive"
      focusesAction
      isDisabled={!stakes}
      onSubmit={() => engineOf(task).call('tasks.archive', { id: task.id })}
    >
      <p className="text-soft">
        {stops}
        {task.worktree
          ? 'Its worktree is removed after its work is saved. The branch stays, and Restore brings it all back.'
          : IN_PLACE}
      </p>
      {!stakes && <Checking error={error} />}
      {stakes && task.worktree && stakes.dropped.length === 0 && (
        <p>
          {stakes.uncommitted > 0
            ? `${plural(stakes.uncommitted, 'uncommitted file')} will be saved, and nothing`
            : 'Nothing'}{' '}
          will be dropped.
        </p>
      )}
      {stakes && stakes.dropped.length > 0 && (
        <Notice kind="warning">
          Ignored files are saved up to {budget} MB. These do not fit and will be dropped:
          <ul className="mt-1.5">
            {stakes.dropped.toReversed().map(({ path, bytes }) => (
              <li key={path} className="flex justify-between gap-3 font-mono text-xs">
                {path}
                <span className="shrink-0 text-soft">{formatBytes(bytes)}</span>
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </FormDialog>
  )
}

export function DeleteDialog({ task }: Props): ReactElement {
  const { value: stakes, error, stops } = useStakes(task)
  const [deleteBranch, setDeleteBranch] = useState<true>()
  const commits = plural(stakes?.ownCommits ?? 0, 'commit')
  const losses = [...(stakes?.losses ?? []), ...(deleteBranch ? [`${commits} on ${task.branch}`] : [])]
  // Without force, the engine refuses if work has appeared since this was shown.
  const remove = (): Promise<unknown> =>
    engineOf(task).call('tasks.delete', { id: task.id, force: losses.length > 0, deleteBranch })

  return (
    <FormDialog
      title={`Delete “${task.title}”?`}
      action="Delete"
      isDangerous
      isDisabled={!stakes}
      onSubmit={remove}
    >
      <p className="text-soft">
        {stops}
        {task.worktree
          ? `Its ${task.archived ? 'archive' : 'worktree'} and its terminals’ output are deleted for good.`
          : IN_PLACE}
      </p>
      {!stakes && <Checking error={error} />}
      {stakes && task.worktree && losses.length === 0 && <p>No work will be lost.</p>}
      {losses.length > 0 && (
        <Notice kind="error">
          This would be lost:
          <ul className="mt-1 list-disc pl-4">
            {losses.map((loss) => (
              <li key={loss}>{loss}</li>
            ))}
          </ul>
        </Notice>
      )}
      {stakes && stakes.ownCommits > 0 && (
        <Checkbox isOn={deleteBranch ?? false} onChange={(isOn) => setDeleteBranch(isOn || undefined)}>
          Also delete its branch, with {commits} that no other branch has
        </Checkbox>
      )}
    </FormDialog>
  )
}
