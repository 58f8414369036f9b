import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Strategy } from '@shared/review'
import { asList } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useSetting } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { useAtWork } from '@/features/agents/task-agents'
import { baseNameOf } from '@/features/projects/upstream/describe'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { Revealed } from '@/ui/Revealed'
import { Segmented } from '@/ui/Segmented'
import { TextArea } from '@/ui/TextArea'
import { openDialog } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { TakenFiles } from '../changes/TakenFiles'
import { useTaken } from '../changes/use-taken'
import { PushChoice } from './PushChoice'
import { land } from './actions'
import { STRATEGIES } from './describe'

const MOST_ROUNDS = 10
const EFFECTS: Record<Strategy, string> = {
  squash: 'All of its work becomes one commit.',
  merge: 'Its commits are kept, under a merge commit.',
  rebase: 'Its commits are replayed. The message is for what is uncommitted.',
}

function LandDialog({ task }: { task: Held<Task> }): ReactElement {
  const [strategy, setStrategy] = useState(useSetting('landStrategy', task.host))
  const [rounds, setRounds] = useState(String(useSetting('landFixRounds', task.host)))
  const [message, setMessage] = useState(task.title)
  const [remote, setRemote] = useState<string>()
  const atWork = useAtWork(task.id)
  const file = useLoaded(task.id, () => engineOf(task).call('projects.config', { id: task.projectId })).value
  const taken = useTaken(task, 'task')
  const check = asList(file?.config.check).join('\n')

  return (
    <FormDialog
      title={`Land “${task.title}” on ${baseNameOf(task)}`}
      action={remote ? 'Land and push' : 'Land'}
      className="w-140"
      isDisabled={atWork !== undefined || taken.hasChanged}
      onSubmit={() =>
        land(task, { strategy, message: message.trim(), fixRounds: Number(rounds), to: taken.to, remote })
      }
    >
      <TextArea
        aria-label="Commit message"
        autoFocus
        className="mt-1 min-h-16"
        value={message}
        onChange={setMessage}
        onFocus={({ target }) => message === task.title && target.select()}
      />
      <div className="flex items-center gap-3">
        <Segmented label="Strategy" choices={STRATEGIES} value={strategy} onChange={setStrategy} />
        <p className="text-xs text-faint">{EFFECTS[strategy]}</p>
      </div>
      <label className="flex items-center gap-3">
        <input
          type="number"
          min={0}
          max={MOST_ROUNDS}
          className="field h-7 w-16 shrink-0 pr-1 tabular-nums"
          value={rounds}
          onChange={({ target }) => setRounds(target.value)}
        />
        <span>
          Rounds of automatic fixing
          <span className="block text-xs text-faint">
            A conflict or a failed check goes back to the agent this many times.
          </span>
        </span>
      </label>
      <PushChoice task={task} remote={remote} onChange={setRemote} />
      {/* Below the choices, which would move from under the pointer when it has loaded. */}
      <TakenFiles task={task} taken={taken} />
      {check ? (
        <div>
          <p className="mb-1 text-xs text-faint">
            {task.base} moves only if this passes on the merged result:
          </p>
          <p className="verbatim">
            <Revealed text={check} />
          </p>
        </div>
      ) : (
        file && (
          <p className="text-xs text-faint">Nothing is tested first: the project’s settings have no check.</p>
        )
      )}
      {atWork && <Notice kind="warning">{atWork}</Notice>}
    </FormDialog>
  )
}

export const askToLand = (task: Held<Task>): void => openDialog(<LandDialog task={task} />)
