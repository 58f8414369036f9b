import { Bot } from 'lucide-react'
import { useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { REVIEW_LIMITS } from '@shared/findings'
import type { AgentReview } from '@shared/findings'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useLaunchers } from '@/engine/launchers'
import type { Launcher } from '@/engine/launchers'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { ModelPicker } from '@/features/agents/ModelPicker'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { TextArea } from '@/ui/TextArea'
import { showReview } from '../changes/show'

function obstacleOf({ provider }: Launcher): string | undefined {
  if (!provider.installed) return 'not installed'
  return provider.canChat ? undefined : 'has no chat mode to review in'
}

/** `earlier` is a review to repeat. */
export function AskDialog({ task, earlier }: { task: Held<Task>; earlier?: AgentReview }): ReactElement {
  const project = useEngine(({ projects }) => projects[task.projectId])
  const author = useEngine(({ sessions }) => sessions[task.sessionId ?? '']?.provider)
  const agents = useLaunchers(task.host).filter(({ provider }) => provider.kind === 'agent')
  const able = agents.filter((one) => !obstacleOf(one))
  const before = able.find(
    ({ provider, params }) => provider.id === earlier?.provider && params.profile === earlier.profile,
  )
  const [chosen, choose] = useState<string>()
  // Another agent than the author is likelier to see what that one missed.
  const agent =
    able.find(({ id }) => id === chosen) ??
    before ??
    able.find(({ provider }) => provider.id !== author) ??
    able[0]
  const [models, setModels] = useState<Record<string, string>>({})
  const model = models[agent?.id ?? ''] ?? (agent === before ? earlier?.model : undefined) ?? ''
  const [focus, setFocus] = useState(earlier?.focus ?? '')
  const field = useRef<HTMLTextAreaElement>(null)

  async function start(): Promise<void> {
    await engineOf(task).call('reviews.start', {
      taskId: task.id,
      ...agent?.params,
      model: model || undefined,
      focus,
    })
    showReview(task, 'changes', 'task')
  }

  return (
    <FormDialog
      title="Ask for a review"
      action="Start review"
      className="w-140"
      isDisabled={!agent}
      onSubmit={start}
    >
      <p className="text-soft">
        A second agent reads a copy of the task’s changes as they are now. Its findings come back as comments,
        for you to keep or drop.
      </p>
      <TextArea
        ref={field}
        aria-label="Focus"
        placeholder="What should it look at above all? (optional)"
        className="min-h-16"
        maxLength={REVIEW_LIMITS.focusLength}
        value={focus}
        onChange={setFocus}
      />
      <div className="flex flex-wrap gap-2">
        <Picker
          label="Reviewer"
          icon={<Bot />}
          choices={[...able, ...agents.filter(obstacleOf)].map((one) => ({
            value: one.id,
            label: one.name,
            note: obstacleOf(one),
            isDisabled: !able.includes(one),
          }))}
          value={agent?.id}
          focusAfter={field}
          onChange={choose}
        />
        {agent && project && (
          <ModelPicker
            project={project}
            launcher={agent}
            model={model}
            focusAfter={field}
            onChange={(next) => setModels({ ...models, [agent.id]: next })}
          />
        )}
      </div>
      {!agent && agents.length > 0 && (
        <Notice kind="warning">
          A review needs an agent with a chat mode. Settings, under Providers, says how to get one.
        </Notice>
      )}
    </FormDialog>
  )
}
