import { History, Plus } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { can } from '@/features/agents/chat/controls'
import { rewindChat, undoRewind } from '@/features/agents/chat/rewind/actions'
import { useAtWork } from '@/features/agents/task-agents'
import { offerUndo } from '@/features/tasks/undo'
import { UndoUpdate } from '@/features/tasks/upstream/UndoUpdate'
import { runCommand } from '@/shell/commands/run'
import { Button } from '@/ui/Button'
import { Checkbox } from '@/ui/Checkbox'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Notice } from '@/ui/Notice'
import { toastWithAction } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'
import { useRefreshed } from '@/ui/use-refreshed'
import { FileBrowser } from '../changes/FileBrowser'
import { LeftOut } from '../changes/LeftOut'
import { useChanges, useCheckpointCount } from '../changes/use-changes'
import { CheckpointList } from './CheckpointList'
import { UndoDiscard } from './UndoDiscard'
import { named, rewindOf } from './describe'
import type { Named } from './describe'

function SaveButton(): ReactElement {
  return (
    <Button onClick={() => runCommand('checkpoints.create')}>
      <Plus />
      Save a checkpoint
    </Button>
  )
}

function Rewind({
  task,
  checkpoint,
  onRewind,
}: {
  task: Held<Task>
  checkpoint: Named
  onRewind: () => void
}): ReactElement {
  const { id, name, approximate, leftOut, sessionId = '', itemId } = checkpoint
  const chat = useEngine(({ sessions }) =>
    itemId && sessions[sessionId] && can(sessions[sessionId], 'rewind') ? sessions[sessionId] : undefined,
  )
  const [withChat, setWithChat] = useState(false)
  const { value: since, error, output } = useChanges(task, { checkpointId: id })
  const changes = useMemo(() => since && rewindOf(since), [since])
  const count = changes && changes.files.length + changes.moreFiles
  const atWork = useAtWork(task.id)
  const action = useAction()

  async function rewind(): Promise<void> {
    onRewind()
    if (chat && itemId && withChat) {
      await rewindChat(chat, { itemId, files: count !== 0, to: since?.to })
      return void toastWithAction(`Rewound to “${name}”, with the conversation.`, 'note', {
        label: 'Undo',
        run: () => undoRewind(chat),
      })
    }
    const undo = await engineOf(task).call('checkpoints.restore', { id, asRewind: true, to: since?.to })
    offerUndo(task, `Rewound to “${name}”.`, undo)
  }

  return (
    <>
      {approximate && (
        <p className="shrink-0 border-b px-3 py-1.5 text-xs text-soft">
          The agent had already started, so this checkpoint may hold its first edits.
        </p>
      )}
      <LeftOut paths={leftOut}>Not in this checkpoint, and left as they are:</LeftOut>
      {changes?.note && (
        <Notice kind="warning" className="m-2 shrink-0 text-xs">
          {changes.note}
        </Notice>
      )}
      {!changes || error ? (
        <Loading error={error} output={output}>
          Comparing…
        </Loading>
      ) : count === 0 ? (
        <Empty
          title="Nothing to rewind"
          text={
            changes.note
              ? 'A rewind would change no other file.'
              : 'The files are as they were at this checkpoint.'
          }
        />
      ) : (
        <>
          <p className="shrink-0 px-3 pt-2 text-xs font-medium text-faint">
            A rewind would change {plural(count ?? 0, 'file')}
          </p>
          <FileBrowser task={task} changes={changes} name={`rewind ${task.id}`} />
        </>
      )}
      {action.error && (
        <Notice kind="error" className="m-2" output={action.output}>
          {action.error}
        </Notice>
      )}
      <div className="flex min-h-11 shrink-0 items-center gap-3 border-t bg-panel px-2 py-1">
        <SaveButton />
        <div className="flex flex-1 justify-end text-right text-xs text-faint">
          {atWork ??
            (chat ? (
              <Checkbox isOn={withChat} onChange={setWithChat}>
                The conversation too
              </Checkbox>
            ) : (
              'Only files change, not the conversation.'
            ))}
        </div>
        <Button
          look="primary"
          refusal={atWork ?? (count === 0 && !withChat ? 'It would change nothing.' : undefined)}
          aria-busy={action.isRunning}
          onClick={() => action.run(rewind)}
        >
          <History />
          Rewind
        </Button>
      </div>
    </>
  )
}

export function CheckpointsTab({ task }: { task: Held<Task> }): ReactElement {
  const { value: checkpoints, error } = useRefreshed(task.id, useCheckpointCount(task), async () =>
    named((await engineOf(task).call('checkpoints.list', { taskId: task.id })).checkpoints).reverse(),
  )
  const [wanted, setWanted] = useState<string>()
  if (!checkpoints) return <Loading error={error}>Reading the checkpoints…</Loading>
  const selected =
    checkpoints.find(({ id }) => id === wanted) ??
    checkpoints.find(({ kind }) => kind === 'before-turn') ??
    checkpoints[0]
  if (!selected)
    return (
      <Empty
        title="No checkpoints yet"
        text="The task’s files are saved before and after each of an agent’s turns."
      >
        <SaveButton />
      </Empty>
    )
  const isLastUpdate = selected === checkpoints.find(({ kind }) => kind === 'update') && !selected.isUndo
  return (
    <>
      <CheckpointList checkpoints={checkpoints} selected={selected} onSelect={setWanted} />
      {isLastUpdate && <UndoUpdate task={task} checkpointId={selected.id} />}
      {selected.kind === 'discard' && selected.discarded && (
        <UndoDiscard
          task={task}
          checkpointId={selected.id}
          discarded={selected.discarded}
          isUndone={selected.isUndone}
        />
      )}
      <Rewind key={selected.id} task={task} checkpoint={selected} onRewind={() => setWanted(selected.id)} />
    </>
  )
}
