import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '../engine/connection'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { reportSent } from '../tasks/agents'
import { FormDialog } from '../ui/FormDialog'
import { useRefreshed } from '../ui/use-refreshed'
import { CommentCard } from './CommentCard'
import { commentsOf, placeComments, removeComments, useComments } from './comment-store'
import { commentsPrompt, worthSending } from './comments'
import type { Places } from './comments'

export function CommentsDialog({ task }: { task: Held<Task> }): ReactElement {
  const comments = worthSending(useComments((all) => commentsOf(task.id, all)))
  // One stays in the list while its text is being replaced.
  const [listed] = useState(() => comments.map(({ spot }) => spot.id))

  const findPlaces = async (): Promise<Places> =>
    placeComments(task, await engineOf(task).call('review.changes', { taskId: task.id }))
  // A dialog is given its task once, when it opens.
  const revision = useEngine(({ tasks }) => tasks[task.id]?.revision)
  const { value: places } = useRefreshed(task.id, revision, findPlaces)

  async function send(): Promise<void> {
    // Looked for once more, since news of an edit takes a moment to come.
    const text = commentsPrompt(comments, await findPlaces())
    reportSent(await engineOf(task).call('tasks.prompt', { id: task.id, text }))
    removeComments(task.id, listed)
  }
  return (
    <FormDialog
      title={`Send ${plural(comments.length, 'comment')} to the agent`}
      action="Send"
      className="w-160"
      focusesAction
      isDisabled={comments.length === 0}
      onSubmit={send}
    >
      <p className="text-soft">The agent gets one prompt, with each comment’s line, as soon as it is free.</p>
      {listed.map((id) => (
        <CommentCard key={id} taskId={task.id} id={id} place={places?.[id]} showsLine />
      ))}
    </FormDialog>
  )
}
