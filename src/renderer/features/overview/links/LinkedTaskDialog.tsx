import { Link2 } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import { LOCAL, useEngine } from '@/engine/store'
import { FOR_NEW_TASK } from '@/features/agents/chat/composer/image-shelf'
import { showStarted } from '@/features/start/new-task/NewTaskDialog'
import { TaskForm } from '@/features/start/new-task/TaskForm'
import { NOTHING_UNSENT, addToDraft, choicesOf, updateDraft, useDraft } from '@/features/start/new-task/draft'
import type { Draft } from '@/features/start/new-task/draft'
import { confirmQueued } from '@/features/start/new-task/queued'
import { Dialog } from '@/ui/Dialog'
import { Notice } from '@/ui/Notice'

interface Props {
  prompt: string
  provider?: string
  projectId?: string
  /** The folder that the link named, if that is not a project. */
  unknownFolder?: string
}

/** The new-task form as a link filled it in. It has a draft of its own, so the user's stays as it was. */
export function LinkedTaskDialog({ prompt, provider, projectId, unknownFolder }: Props): ReactElement {
  const own = useDraft()
  const [changes, setChanges] = useState<Partial<Draft>>({})
  const providers = useEngine(
    ({ hosts, projects }) =>
      hosts[projects[changes.projectId ?? projectId ?? own.projectId ?? '']?.host ?? LOCAL]?.providers,
  )
  // A link chooses neither a launch profile, which may skip approvals, nor a command.
  const agent = providers?.find(
    ({ id, kind, installed }) => id === provider && installed && kind !== 'custom',
  )
  const draft = {
    ...choicesOf(own),
    ...NOTHING_UNSENT,
    prompt,
    imagesKey: `${FOR_NEW_TASK}link`,
    projectId: projectId ?? own.projectId,
    launcher: agent?.id ?? own.launcher,
    ...changes,
  }

  const edited = useRef('')
  // What the user wrote into a link's prompt is theirs, and is not lost with the dialog.
  useEffect(() => () => addToDraft({ prompt: edited.current }, 'after'), [])
  function change(more: Partial<Draft>): void {
    if (more.prompt !== undefined) edited.current = more.prompt === prompt ? '' : more.prompt
    setChanges((before) => ({ ...before, ...more }))
  }

  function finish(task: Task): void {
    updateDraft(choicesOf(draft))
    showStarted(task)
  }

  function finishQueued(tasks: Task[]): void {
    updateDraft(choicesOf(draft))
    confirmQueued(tasks)
  }

  const lines = prompt.split('\n').length
  return (
    <Dialog title="New task from a link" isTitleHidden className="w-200">
      {/* It takes the keyboard, so keys meant for another window cannot start the task. */}
      <p
        tabIndex={-1}
        ref={focusOnce}
        className="flex shrink-0 items-center gap-2 border-b bg-panel px-5 py-2.5 text-soft outline-none"
      >
        <Link2 />
        Filled in from a link. Read {lines > 1 ? `all ${plural(lines, 'line')}` : 'it'} before you start.
      </p>
      <TaskForm draft={draft} onChange={change} onStarted={finish} onQueued={finishQueued} leavesFocus>
        {unknownFolder && !changes.projectId && (
          <Notice kind="warning">
            The link is for {oneLine(unknownFolder, 120)}, which is not one of your projects. Check the
            project above.
          </Notice>
        )}
        {provider && providers && !agent && !changes.launcher && (
          <Notice kind="warning">
            The link asks for “{oneLine(provider, 40)}”, which is not an installed agent. Check the agent
            above.
          </Notice>
        )}
      </TaskForm>
    </Dialog>
  )
}

function focusOnce(element: HTMLElement | null): void {
  element?.focus()
}
