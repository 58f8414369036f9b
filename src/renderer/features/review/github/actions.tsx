import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { PromptDialog } from '@/features/agents/queue/PromptDialog'
import { reportSent } from '@/features/agents/task-agents'
import { Notice } from '@/ui/Notice'
import { openDialog } from '@/ui/overlays'
import { MergeDialog } from './MergeDialog'
import { OpenPullDialog } from './OpenPullDialog'
import { dismissComments } from './loop'

export const askToOpenPull = (task: Held<Task>): void => openDialog(<OpenPullDialog task={task} />)
export const askToMerge = (task: Held<Task>): void => openDialog(<MergeDialog task={task} />)

export async function forward(task: Held<Task>, about: Params<'github.feedback'>['about']): Promise<void> {
  const feedback = await engineOf(task).call('github.feedback', { taskId: task.id, about })
  async function send(text: string): Promise<void> {
    reportSent(await engineOf(task).call('tasks.prompt', { id: task.id, text }))
    if (task.pullLoop && feedback.commentIds) await dismissComments(task, feedback.commentIds)
  }
  openDialog(
    <PromptDialog
      title={`Send the ${about === 'held' ? 'held comments' : about} to the agent`}
      action="Send"
      initial={feedback.text}
      onSubmit={send}
    >
      <Notice kind="warning">Others wrote the quoted parts. Read them before your agent acts on them.</Notice>
    </PromptDialog>,
  )
}
