import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { PullLoop } from '@shared/pull-loop'
import { plural, someOf } from '@shared/text'
import type { Held } from '@/engine/store'
import { ActionButton } from '@/ui/ActionButton'
import { Segmented } from '@/ui/Segmented'
import { StateIcon } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { forward } from './actions'
import { LOOP_MODES, dismissComments, loopModeOf, setLoop } from './loop'
import type { LoopMode } from './loop'

const NAMED = 3
const LOOKS: Record<PullLoop['standing'], Look> = {
  fixing: 'busy',
  waiting: 'queued',
  resting: 'idle',
  green: 'done',
  halted: 'failed',
}

function HeldComments({ task, held }: { task: Held<Task>; held: PullLoop['held'] }): ReactElement {
  const authors = someOf([...new Set(held.map(({ author }) => author))], NAMED)
  const ids = held.map(({ id }) => id)
  return (
    <div className="flex flex-wrap items-center gap-1.5 rounded-md bg-warn/8 py-1.5 pr-1.5 pl-3">
      <p className="min-w-40 flex-1 text-xs wrap-anywhere">
        Holding {plural(held.length, 'comment')} from {authors}. Only people with write access reach the agent
        unasked.
      </p>
      <div className="ml-auto flex gap-1.5">
        <ActionButton run={() => dismissComments(task, ids)}>Dismiss</ActionButton>
        <ActionButton run={() => forward(task, 'held')}>Read and send…</ActionButton>
      </div>
    </div>
  )
}

/** Switches the pull-request loop, and says where it stands. */
export function LoopPart({ task }: { task: Held<Task> }): ReactElement {
  const loop = task.pullLoop
  const isPaused = task.need === 'paused'
  return (
    <section aria-label="Loop" className="flex shrink-0 flex-col gap-2 border-b py-2.5 pr-2 pl-3">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
        <Segmented<LoopMode>
          label="Pull-request loop"
          choices={LOOP_MODES}
          value={loopModeOf(task)}
          onChange={(mode) => attempt(() => setLoop(task, mode))}
        />
        {loop && loop.round > 0 && (
          <span className="pr-1 text-xs text-faint tabular-nums">
            {loop.round} of {plural(loop.rounds, 'round')}
          </span>
        )}
      </div>
      {loop ? (
        <p className="flex gap-1.5 text-xs wrap-anywhere text-soft select-text">
          <span className="flex h-lh items-center">
            <StateIcon look={isPaused ? 'held' : LOOKS[loop.standing]} />
          </span>
          {isPaused ? 'Paused until you continue the task.' : loop.text}
        </p>
      ) : (
        <p className="text-xs text-faint">
          Muster can send failed checks, comments and conflicts to the agent, and push its fixes.
        </p>
      )}
      {loop && loop.held.length > 0 && <HeldComments task={task} held={loop.held} />}
    </section>
  )
}
