import type { ReactElement } from 'react'
import { useProviders, useSetting } from '@/engine/selectors'
import { split } from '@/engine/words'
import { saveSettings } from '@/shell/settings/save'
import { Field, InlineForm } from '@/ui/InlineForm'

const ARGUMENTS = [
  { name: 'prompt', label: 'Arguments to start with a prompt', placeholder: '--message {prompt}' },
  { name: 'model', label: 'Arguments to choose a model', placeholder: '--model {model}' },
  { name: 'resume', label: 'Arguments to resume the last conversation', placeholder: '--continue' },
  { name: 'acp', label: 'Arguments to start it as an ACP agent, for chat', placeholder: '--acp' },
]

export function AgentForm({ onClose }: { onClose: () => void }): ReactElement {
  const agents = useSetting('agents')
  const providers = useProviders()

  async function save(text: (name: string) => string): Promise<void> {
    const name = text('name')
    const id =
      name
        .toLowerCase()
        .match(/[a-z][a-z\d]*/g)
        ?.join('-')
        .slice(0, 40) ?? `agent-${agents.length + 1}`
    if (providers.some((provider) => provider.id === id))
      throw new Error(`There is already an agent called "${id}".`)
    const given = ARGUMENTS.filter((field) => text(field.name)).map(
      (field) => [field.name, split(text(field.name))] as const,
    )
    await saveSettings({
      agents: [...agents, { id, name, command: text('command'), ...Object.fromEntries(given) }],
    })
    onClose()
  }

  return (
    <InlineForm action="Add agent" onSave={save} onCancel={onClose}>
      <div className="flex gap-3">
        <Field label="Name">
          <input name="name" required autoFocus className="field" />
        </Field>
        <Field label="Executable">
          <input name="command" required className="field font-mono text-xs" />
        </Field>
      </div>
      {ARGUMENTS.map(({ name, label, placeholder }) => (
        <Field key={name} label={label}>
          <input name={name} placeholder={placeholder} className="field font-mono text-xs" />
        </Field>
      ))}
    </InlineForm>
  )
}
