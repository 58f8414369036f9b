import { ArrowUp, GitMerge, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Pull } from '@shared/review'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { archiveTask } from '@/features/tasks/actions'
import { pushTask } from '@/features/tasks/upstream/task-actions'
import { ActionButton } from '@/ui/ActionButton'
import { Button, IconButton } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Notice } from '@/ui/Notice'
import { StateIcon } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'
import { LoopPart } from './LoopPart'
import { LinkButton, PullDetails } from './PullDetails'
import { askToMerge, askToOpenPull, forward } from './actions'
import { CHECKS, OBSTACLES, REVIEWS, hasOpenPull, mergeRefusal, stateOf } from './describe'
import { checkGitHub } from './status'

const refresh = (task: Held<Task>): Promise<unknown> =>
  engineOf(task).call('github.refresh', { projectId: task.projectId })

function NoPull({ task }: { task: Held<Task> }): ReactElement {
  // One may have been opened outside Muster.
  const { error } = useLoaded(task.id, () => refresh(task))
  return (
    <Empty title="No pull request" text={error ?? `Opening one pushes ${task.branch} to GitHub.`}>
      <ActionButton run={() => pushTask(task)}>Push</ActionButton>
      <Button look="primary" onClick={() => askToOpenPull(task)}>
        Open pull request…
      </Button>
    </Empty>
  )
}

function PullView({ task, pull }: { task: Held<Task>; pull: Pull }): ReactElement {
  const [refreshes, setRefreshes] = useState(0)
  const heldIds = task.pullLoop?.held.map(({ id }) => id) ?? []
  const { value: details, error } = useRefreshed(
    `${task.id} ${pull.number}`,
    JSON.stringify([pull, refreshes, task.pullLoop?.round, heldIds]),
    () => engineOf(task).call('github.details', { taskId: task.id }),
  )
  const isOpen = hasOpenPull(task)
  const facts = [
    CHECKS[pull.checks],
    REVIEWS[pull.review],
    ...(pull.hasConflicts ? [{ look: 'failed', word: 'Conflicts' } as const] : []),
    ...(pull.obstacle ? [{ look: 'waiting', word: OBSTACLES[pull.obstacle] } as const] : []),
  ]

  return (
    <>
      <div className="shrink-0 border-b py-2.5 pr-2 pl-3">
        <div className="flex items-center gap-1">
          <h2 className="text-base font-semibold">Pull request #{pull.number}</h2>
          <span className="mr-auto ml-1 rounded-full bg-selected px-2 py-0.5 text-xs text-soft">
            {stateOf(pull)}
          </span>
          <IconButton
            label="Refresh"
            onClick={() => attempt(() => refresh(task).then(() => setRefreshes((count) => count + 1)))}
          >
            <RefreshCw />
          </IconButton>
          <LinkButton label="Open on GitHub" url={pull.url} />
        </div>
        <ul className="mt-1.5 flex flex-wrap gap-x-4 text-xs text-soft">
          {facts.map(({ look, word }) => (
            <li key={word} className="flex items-center gap-1.5">
              <StateIcon look={look} />
              {word}
            </li>
          ))}
        </ul>
        {pull.problem && (
          <Notice kind="warning" className="mt-2">
            This may be out of date. {pull.problem}
          </Notice>
        )}
      </div>
      {isOpen && <LoopPart task={task} />}
      {!details || error ? (
        <Loading error={error}>Asking GitHub…</Loading>
      ) : (
        <PullDetails
          {...details}
          heldIds={heldIds}
          checksAction={
            details.checks.some(({ state }) => state === 'failing') && (
              <ActionButton run={() => forward(task, 'failures')}>Send failures to agent…</ActionButton>
            )
          }
          commentsAction={
            details.comments.some(({ body }) => body) && (
              <ActionButton run={() => forward(task, 'comments')}>Send comments to agent…</ActionButton>
            )
          }
        />
      )}
      <div className="flex h-11 shrink-0 items-center justify-end gap-1.5 border-t bg-panel px-2">
        {isOpen ? (
          <>
            <ActionButton run={() => pushTask(task)}>
              <ArrowUp />
              Push
            </ActionButton>
            <Button look="primary" refusal={mergeRefusal(pull)} onClick={() => askToMerge(task)}>
              <GitMerge />
              Merge…
            </Button>
          </>
        ) : (
          <>
            <Button onClick={() => askToOpenPull(task)}>Open another…</Button>
            <Button onClick={() => archiveTask(task)}>Archive task…</Button>
          </>
        )}
      </div>
    </>
  )
}

/** `problem` is why `gh` cannot be used. */
export function PullTab({ task, problem }: { task: Held<Task>; problem?: string }): ReactElement {
  if (problem)
    return (
      <Empty title="GitHub cannot be reached" text={<span className="select-text">{problem}</span>}>
        <ActionButton run={() => checkGitHub(task.projectId)}>Try again</ActionButton>
      </Empty>
    )
  return task.pull ? <PullView task={task} pull={task.pull} /> : <NoPull task={task} />
}
