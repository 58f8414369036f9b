import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { UnsavedNotice } from '@/features/files/UnsavedNotice'
import { Checkbox } from '@/ui/Checkbox'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { TakenFiles } from '../changes/TakenFiles'
import { showReview } from '../changes/show'
import { useTaken } from '../changes/use-taken'
import { CommitsNotice } from './CommitsNotice'
import { setLoop } from './loop'
import { usePreview } from './use-preview'
import { useUncommitted } from './use-uncommitted'

const LONGEST_TITLE = 256

export function OpenPullDialog({ task }: { task: Held<Task> }): ReactElement {
  const [title, setTitle] = useState(task.title)
  const [body, setBody] = useState('')
  const [draft, setDraft] = useState(false)
  const [fixes, setFixes] = useState(false)
  const [merges, setMerges] = useState(false)
  const [commits, setCommits] = useState(true)
  const [closesIssue, setClosesIssue] = useState<boolean>()
  const preview = usePreview(task.id, () => engineOf(task).call('github.previewPull', { taskId: task.id }))
  const { repository, base = task.base, issue, carried } = preview.value ?? {}
  const uncommitted = useUncommitted(task)
  const [hasCommitted, setCommitted] = useState(false)
  const mayCommit = Boolean(uncommitted) && !hasCommitted
  const willCommit = mayCommit && commits
  const taken = useTaken(task, 'uncommitted')

  async function open(): Promise<void> {
    if (willCommit) {
      await engineOf(task).call('review.commit', { taskId: task.id, message: title, to: taken.to })
      setCommitted(true)
    }
    const request = { taskId: task.id, title, body, draft, closesIssue, confirm: carried?.confirm }
    await preview.act(engineOf(task).call('github.openPull', request))
    if (fixes) await setLoop(task, merges ? 'merge' : 'fix')
    showReview(task, 'pull')
  }
  return (
    <FormDialog
      title="Open a pull request"
      action={carried ? 'Push and open anyway' : 'Push and open'}
      className="w-150"
      isDisabled={!title.trim() || preview.isLoading || (willCommit && taken.hasChanged)}
      onSubmit={open}
    >
      <p className="wrap-anywhere text-soft">
        From {task.branch} into {base}
        {repository && ` of ${repository}`}.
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
      {issue && (
        <Checkbox isOn={closesIssue ?? true} onChange={setClosesIssue}>
          Close issue {issue} when it is merged
        </Checkbox>
      )}
      <Checkbox isOn={draft} onChange={setDraft}>
        Open it as a draft
      </Checkbox>
      <Checkbox isOn={fixes} onChange={setFixes}>
        Have the agent fix it until it is green
      </Checkbox>
      {fixes && (
        <Checkbox isOn={merges} onChange={setMerges}>
          Merge it then
        </Checkbox>
      )}
      {mayCommit && (
        <Checkbox isOn={commits} onChange={setCommits}>
          Commit {plural(uncommitted ?? 0, 'uncommitted file')} first, with this title
        </Checkbox>
      )}
      {willCommit ? <TakenFiles task={task} taken={taken} /> : <UnsavedNotice task={task} />}
      {carried && (
        <CommitsNotice list={carried}>
          It would also carry {plural(carried.count, 'commit')} from your {task.base} that GitHub does not
          have. To propose only this task’s work, push {task.base} first.
        </CommitsNotice>
      )}
      {preview.error && <Notice kind="error">{preview.error}</Notice>}
    </FormDialog>
  )
}
