import type { ReactElement, ReactNode } from 'react'
import type { Receipt } from '@shared/review'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import { showWithTimeline } from '@/features/tasks/timeline/show'
import { Button } from '@/ui/Button'
import { Dialog, DialogFooter } from '@/ui/Dialog'
import { Loading } from '@/ui/Loading'
import { Output } from '@/ui/Output'
import { closeDialog, openDialog } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { LandedFile } from './LandedFile'
import { ReceiptFacts } from './ReceiptFacts'
import { RevertButton, RevertProgress } from './Revert'
import type { Landed } from './Revert'

const FILES_OPEN = 10
const FILES_LISTED = 500

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="flex shrink-0 flex-col gap-1.5">
      <h3 className="text-xs font-medium wrap-anywhere text-faint">{title}</h3>
      {children}
    </section>
  )
}

/** Only the end of its output is kept, which may no longer name the commands. */
const printedBy = ({ commands, output }: NonNullable<Receipt['check']>): string =>
  [...commands.map((command) => `$ ${command}`).filter((line) => !output.includes(line)), output].join('\n')

function Evidence({ task, commit }: Landed): ReactElement {
  const { value, error } = useLoaded(commit, () =>
    engineOf(task).call('landings.changes', { taskId: task.id, commit }),
  )
  if (!value) return <Loading error={error}>Reading what landed…</Loading>
  const { commits, files, moreFiles, receipt } = value
  const unlisted = moreFiles + Math.max(0, files.length - FILES_LISTED)
  return (
    <>
      <Part title="Commits">
        <ol className="select-text">
          {commits.map(({ commit: id, subject }) => (
            <li key={id} className="flex items-baseline gap-3 wrap-anywhere">
              <code className="shrink-0 font-mono text-xs text-soft">{id.slice(0, 7)}</code>
              {subject}
            </li>
          ))}
        </ol>
        {receipt.commits > commits.length && (
          <p className="text-faint">And {plural(receipt.commits - commits.length, 'earlier commit')}.</p>
        )}
      </Part>
      {receipt.check && (
        <Part title="Check">
          <Output text={printedBy(receipt.check)} className="max-h-32" />
        </Part>
      )}
      <Part title="Changes">
        {files.slice(0, FILES_LISTED).map((file, index) => (
          <LandedFile key={file.path} {...{ task, commit, file }} isOpenAtFirst={index < FILES_OPEN} />
        ))}
        {unlisted > 0 && <p className="text-faint">And {plural(unlisted, 'more file')}.</p>}
      </Part>
    </>
  )
}

interface Props {
  taskId: string
  receipt: Receipt
  canRevert: boolean
}

function LandingDialog({ taskId, receipt, canRevert }: Props): ReactElement {
  const task = useEngine((state) => state.tasks[taskId])
  const landed = task && { task, commit: receipt.commit }
  function openTask(): void {
    closeDialog()
    showWithTimeline(taskId)
  }
  return (
    <Dialog title={task?.title ?? 'Landing'} className="w-220">
      <div className="border-b px-5 pt-1 pb-3">
        <ReceiptFacts receipt={receipt} />
      </div>
      <div
        role="group"
        aria-label="What landed"
        tabIndex={0}
        className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 py-4 outline-none"
      >
        {landed ? <Evidence {...landed} /> : <p className="text-soft">Its task has been deleted.</p>}
      </div>
      <DialogFooter>
        {landed && canRevert && <RevertButton {...landed} />}
        {landed && <RevertProgress {...landed} />}
        <span className="flex-1" />
        {task && <Button onClick={openTask}>Open task</Button>}
        <Button onClick={closeDialog}>Close</Button>
      </DialogFooter>
    </Dialog>
  )
}

/** The commits, the diff and the check of a landing. */
export const showLanding = (props: Props): void => openDialog(<LandingDialog {...props} />)
