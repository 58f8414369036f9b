import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { FormDialog } from '@/ui/FormDialog'
import { attempt } from '@/ui/overlays'
import { FindingCard } from '../findings/FindingCard'
import { isKept, updateFindings, useFindings } from '../findings/store'
import { CommentCard } from './CommentCard'
import { commentsOf, removeComments, useComments } from './comment-store'
import { commentsPrompt, worthSending } from './comments'
import { placeAll, usePlaces } from './use-places'

export function CommentsDialog({ task }: { task: Held<Task> }): ReactElement {
  const comments = worthSending(useComments((all) => commentsOf(task.id, all)))
  // One stays in the list while its text is being replaced.
  const [listed] = useState(() => comments.map(({ spot }) => spot.id))
  const findings = useFindings(task.id)
  const kept = findings.filter(isKept)
  const { places } = usePlaces(task)
  const count = comments.length + kept.length

  async function send(): Promise<void> {
    // Looked for once more, since news of an edit takes a moment to come.
    const text = commentsPrompt(comments, (await placeAll(task)).places, kept)
    reportSent(await engineOf(task).call('tasks.prompt', { id: task.id, text }))
    removeComments(task.id, listed)
    // They have gone, so a failure here must not invite a second Send.
    if (kept.length > 0)
      attempt(() =>
        updateFindings(
          task,
          kept.map(({ id }) => id),
          { state: 'sent' },
        ),
      )
  }
  return (
    <FormDialog
      title={`Send ${plural(count, 'comment')} to the agent`}
      action="Send"
      className="w-160"
      focusesAction
      isDisabled={count === 0}
      onSubmit={send}
    >
      <p className="text-soft">
        The agent gets one prompt, with each comment’s line, as soon as it is free.
        {findings.length > kept.length &&
          ` It leaves out the ${plural(findings.length - kept.length, 'finding')} that you have not kept.`}
      </p>
      {listed.map((id) => (
        <CommentCard key={id} taskId={task.id} id={id} place={places?.[id]} showsLine />
      ))}
      {kept.map((finding) => (
        <FindingCard key={finding.id} task={task} finding={finding} place={places?.[finding.id]} showsLine />
      ))}
    </FormDialog>
  )
}
