import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Strategy } from '@shared/review'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useSetting } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { UnsavedNotice } from '@/features/files/UnsavedNotice'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { Segmented } from '@/ui/Segmented'
import { STRATEGIES } from '../landing/describe'
import { CommitsNotice } from './CommitsNotice'
import { doubtsAbout } from './describe'
import { usePreview } from './use-preview'
import { useUncommitted } from './use-uncommitted'

export function MergeDialog({ task }: { task: Held<Task> }): ReactElement {
  const taskId = task.id
  const preview = usePreview(taskId, () => engineOf(task).call('github.previewMerge', { taskId }))
  const { pull = task.pull, strategies, hasQueue, unpushed } = preview.value ?? {}
  const uncommitted = useUncommitted(task)
  const [wanted, setStrategy] = useState<Strategy>(useSetting('landStrategy', task.host))
  const strategy = strategies?.includes(wanted) === false ? (strategies[0] ?? wanted) : wanted
  const doubts = [
    ...(pull ? doubtsAbout(pull) : []),
    ...(uncommitted ? [`It leaves out ${plural(uncommitted, 'uncommitted file')}`] : []),
  ]
  const shown = { head: preview.value?.pull.head, confirm: unpushed?.confirm }

  return (
    <FormDialog
      title={`Merge pull request #${pull?.number} on GitHub?`}
      action={hasQueue ? 'Add to merge queue' : unpushed ? 'Merge anyway' : 'Merge'}
      isDisabled={preview.isLoading}
      onSubmit={() => preview.act(engineOf(task).call('github.merge', { taskId, strategy, ...shown }))}
    >
      <p className="wrap-anywhere text-soft">
        {hasQueue ? 'The merge queue' : 'It'} merges commit {pull?.head.slice(0, 7)} into{' '}
        {pull?.base ?? task.base}
        {hasQueue && ', once its checks pass there'}.
      </p>
      {strategies && !hasQueue && (
        <Segmented<string>
          label="Strategy"
          choices={Object.fromEntries(strategies.map((one) => [one, STRATEGIES[one]]))}
          value={strategy}
          onChange={(chosen) => setStrategy(strategies.find((one) => one === chosen) ?? wanted)}
        />
      )}
      {preview.isLoading && <p className="flex h-7 items-center text-faint">Asking GitHub…</p>}
      {unpushed && (
        <CommitsNotice list={unpushed}>
          It leaves out {plural(unpushed.count, 'commit')} that this task has not pushed:
        </CommitsNotice>
      )}
      {doubts.length > 0 && <Notice kind="warning">{doubts.join('. ')}.</Notice>}
      <UnsavedNotice task={task} />
      {preview.error && <Notice kind="error">{preview.error}</Notice>}
    </FormDialog>
  )
}
