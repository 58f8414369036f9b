import type { KeyboardEvent, ReactElement } from 'react'
import { chordLabel } from '@shared/chords'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { dropPromptEdit, editPrompt, savePrompt, usePromptEdits } from '@/features/tasks/prompt-edits'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { desktop, isMac } from '@/ui/desktop'
import { useAction } from '@/ui/use-action'

/** Nothing is saved unasked, or the task could start from half a sentence. */
export function PromptEditor({ task, saved }: { task: Held<Task>; saved?: string }): ReactElement {
  const edit = usePromptEdits((edits) => edits[task.id])
  const { run, isRunning, error } = useAction()
  const save = (): void => run(() => savePrompt(task))
  function saveOnKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || edit === undefined) return
    event.preventDefault()
    save()
  }
  return (
    <div className="flex flex-col gap-2">
      <textarea
        aria-label="Prompt"
        placeholder={saved === undefined ? undefined : 'What should the agent do?'}
        className="field field-sizing-content h-auto max-h-[50vh] min-h-28! resize-none px-3 py-2 text-base"
        readOnly={saved === undefined}
        value={edit ?? saved ?? ''}
        onChange={({ target }) => editPrompt(task, target.value)}
        onKeyDown={saveOnKey}
      />
      {edit !== undefined && (
        <div className="flex items-center gap-2">
          <p className="mr-auto text-xs text-faint">
            Not saved yet.{' '}
            <span className="phone:hidden">
              {chordLabel(isMac ? 'Meta+Enter' : 'Ctrl+Enter', desktop.platform)} saves it.
            </span>
          </p>
          <Button look="quiet" onClick={() => dropPromptEdit(task)}>
            Discard
          </Button>
          <Button aria-busy={isRunning} onClick={save}>
            Save
          </Button>
        </div>
      )}
      {edit !== undefined && error && <Notice kind="error">{error}</Notice>}
    </div>
  )
}
