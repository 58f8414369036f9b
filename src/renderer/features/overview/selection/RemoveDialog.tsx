import { useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { DroppedList, DroppedNotice } from '@/features/tasks/Dropped'
import { Losses } from '@/features/tasks/Losses'
import { StakesDialog } from '@/features/tasks/StakesDialog'
import { actOrAskAgain } from '@/features/tasks/confirming'
import { TaskItem, TaskList, UnsavedLine } from './TaskList'
import { forEachTask } from './each'

type Way = 'archive' | 'delete'

interface Listed {
  task: Held<Task>
  stakes?: Result<'tasks.inspect'>
  /** Why it could not be looked at, and so is left alone. */
  problem?: string
}

const WORDING = {
  archive: {
    action: 'Archive',
    effect:
      'Their sessions stop, and their worktrees are removed after their work is saved. Restore brings each back.',
    ifUnstarted: 'They leave the backlog, and Restore puts each back.',
  },
  delete: {
    action: 'Delete',
    effect:
      'Their sessions stop. Their worktrees, checkpoints and terminals’ output are deleted for good. A branch with commits of its own stays.',
    ifUnstarted: 'They have not started, so they have no files. Their prompts are deleted for good.',
  },
}

const inspect = (task: Held<Task>): Promise<Listed> =>
  engineOf(task)
    .call('tasks.inspect', { id: task.id })
    .then(
      (stakes) => ({ task, stakes }),
      (error: unknown) => ({ task, problem: messageOf(error) }),
    )

const losesAnything = (way: Way, { stakes }: Listed): boolean =>
  Boolean((way === 'archive' ? stakes?.dropped : stakes?.losses)?.length)

function Item({ way, listed }: { way: Way; listed: Listed }): ReactElement {
  const { task, stakes, problem } = listed
  if (!stakes) return <TaskItem task={task} note={`Left alone. ${problem}`} />
  // A deletion has them among its losses.
  const unsaved = way === 'archive' && <UnsavedLine task={task} fate="kept with it" />
  if (!losesAnything(way, listed))
    return (
      <TaskItem task={task} note={isUnstarted(task) ? 'Not started' : 'Nothing is lost'}>
        {unsaved}
      </TaskItem>
    )
  return (
    <TaskItem task={task}>
      {unsaved}
      {way === 'delete' ? (
        <Losses losses={stakes.losses} />
      ) : (
        <DroppedNotice host={task.host}>
          <DroppedList dropped={stakes.dropped} />
        </DroppedNotice>
      )}
    </TaskItem>
  )
}

/** Each task's confirmation is bound to its own list, so only those whose lists have changed are asked about again. */
export function RemoveDialog({ way, tasks }: { way: Way; tasks: Held<Task>[] }): ReactElement {
  const done = useRef(new Set<string>())
  const [count, setCount] = useState(tasks.length)
  const { action, effect, ifUnstarted } = WORDING[way]

  async function remove({ task, stakes }: Listed): Promise<boolean> {
    if (!stakes || done.current.has(task.id)) return true
    const changed = await actOrAskAgain(
      {
        inspect: () => engineOf(task).call('tasks.inspect', { id: task.id }),
        signatureOf: ({ confirmations }) => confirmations[way],
        act: ({ confirmations }) =>
          engineOf(task).call(`tasks.${way}`, { id: task.id, confirm: confirmations[way] }),
      },
      stakes,
    )
    if (!changed) done.current.add(task.id)
    return !changed
  }

  async function act(all: Listed[]): Promise<void> {
    const removed: boolean[] = []
    await forEachTask(
      all.map((listed) => ({ ...listed, title: listed.task.title })),
      async (listed) => removed.push(await remove(listed)),
    )
    if (!removed.includes(false)) return
    setCount(tasks.length - done.current.size)
    throw new MusterError('conflict', 'The files changed. Confirm again.')
  }

  return (
    <StakesDialog
      title={`${action} ${plural(count, 'task')}?`}
      action={action}
      isDangerous={way === 'delete'}
      question={{
        inspect: () => Promise.all(tasks.filter(({ id }) => !done.current.has(id)).map(inspect)),
        signatureOf: (all) => all.map(({ stakes }) => stakes?.confirmations[way]).join(),
        losesAnything: (all) => all.some((listed) => losesAnything(way, listed)),
        act,
      }}
      summary={tasks.every(isUnstarted) ? ifUnstarted : effect}
    >
      {(all) => (
        <TaskList>
          {all
            .toSorted((a, b) => Number(losesAnything(way, b)) - Number(losesAnything(way, a)))
            .map((listed) => (
              <Item key={listed.task.id} way={way} listed={listed} />
            ))}
        </TaskList>
      )}
    </StakesDialog>
  )
}
