import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '../engine/connection'
import { useSetting } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { STRATEGIES } from '../landing/describe'
import { showReview } from '../review/show'
import { Checkbox } from '../ui/Checkbox'
import { FormDialog } from '../ui/FormDialog'
import { Notice } from '../ui/Notice'
import { Segmented } from '../ui/Segmented'
import { useLoaded } from '../ui/use-loaded'
import { doubtsAbout } from './describe'

const LONGEST_TITLE = 256

export function OpenPullDialog({ task }: { task: Held<Task> }): ReactElement {
  const [title, setTitle] = useState(task.title)
  const [body, setBody] = useState('')
  const [draft, setDraft] = useState(false)
  const [commits, setCommits] = useState(true)
  const uncommitted = useLoaded(task.id, () =>
    engineOf(task).call('review.changes', { taskId: task.id, scope: 'uncommitted' }),
  ).value?.files.length
  const [hasCommitted, setCommitted] = useState(false)
  const mayCommit = Boolean(uncommitted) && !hasCommitted

  async function open(): Promise<void> {
    if (mayCommit && commits) {
      await engineOf(task).call('review.commit', { taskId: task.id, message: title })
      setCommitted(true)
    }
    await engineOf(task).call('github.openPull', { taskId: task.id, title, body, draft })
    showReview(task, 'pull')
  }
  return (
    <FormDialog
      title="Open a pull request"
      action="Push and open"
      className="w-150"
      isDisabled={!title.trim()}
      onSubmit={open}
    >
      <p className="wrap-anywhere text-soft">
        From {task.branch} into {task.base}.
      </p>
      <input
        aria-label="Title"
        className="field shrink-0"
        maxLength={LONGEST_TITLE}
        value={title}
        onChange={({ target }) => setTitle(target.value)}
      />
      <textarea
        aria-label="Description"
        placeholder="Description"
        className="field field-sizing-content h-auto min-h-28 shrink-0 resize-none py-1.5"
        value={body}
        onChange={({ target }) => setBody(target.value)}
      />
      {mayCommit && (
        <Checkbox isOn={commits} onChange={setCommits}>
          Commit {plural(uncommitted ?? 0, 'uncommitted file')} first, with this title
        </Checkbox>
      )}
      <Checkbox isOn={draft} onChange={setDraft}>
        Open it as a draft
      </Checkbox>
    </FormDialog>
  )
}

export function MergeDialog({ task }: { task: Held<Task> }): ReactElement {
  const [strategy, setStrategy] = useState(useSetting('landStrategy', task.host))
  const pull = useEngine((state) => state.tasks[task.id]?.pull)
  const doubts = pull ? doubtsAbout(pull) : []
  return (
    <FormDialog
      title={`Merge pull request #${pull?.number} on GitHub?`}
      action="Merge"
      onSubmit={() => engineOf(task).call('github.merge', { taskId: task.id, strategy })}
    >
      <p className="text-soft">
        It merges commit {pull?.head.slice(0, 7)}. Work that has not been pushed is left out.
      </p>
      <Segmented label="Strategy" choices={STRATEGIES} value={strategy} onChange={setStrategy} />
      {doubts.length > 0 && <Notice kind="warning">{doubts.join('. ')}.</Notice>}
    </FormDialog>
  )
}
