import { useState } from 'react'
import type { ReactElement } from 'react'
import type { HostDefinition } from '@shared/settings'
import { join, split } from '@/engine/words'
import { Field, InlineForm } from '@/ui/InlineForm'
import { Segmented } from '@/ui/Segmented'

interface Props {
  host?: HostDefinition
  onSave: (host: HostDefinition) => Promise<void>
  onCancel: () => void
}

export function HostForm({ host, onSave, onCancel }: Props): ReactElement {
  const [way, setWay] = useState<'ssh' | 'command'>(host?.command ? 'command' : 'ssh')

  function save(text: (name: string) => string): Promise<void> {
    const name = text('name') || (way === 'ssh' ? text('ssh') : '')
    const muster = text('muster') || undefined
    if (way === 'command') return onSave({ name, command: split(text('command')), muster })
    return onSave({ name, ssh: text('ssh') === name ? undefined : text('ssh'), muster })
  }

  return (
    <InlineForm action={host ? 'Save host' : 'Add host'} onSave={save} onCancel={onCancel}>
      <div className="flex">
        <Segmented
          label="Reached by"
          choices={{ ssh: 'SSH', command: 'A command' }}
          value={way}
          onChange={setWay}
        />
      </div>
      {way === 'ssh' ? (
        <Field key={way} label="SSH name">
          <input
            name="ssh"
            required
            autoFocus
            placeholder="build-box, or me@example.com"
            className="field"
            defaultValue={host?.ssh ?? host?.name}
          />
        </Field>
      ) : (
        <Field key={way} label="Command">
          <input
            name="command"
            required
            autoFocus
            placeholder="docker exec -i box"
            className="field font-mono text-xs"
            defaultValue={join(host?.command ?? [])}
          />
        </Field>
      )}
      <p className="-mt-1.5 text-xs text-faint">
        {way === 'ssh'
          ? 'What you would type after "ssh". Your own ssh and its configuration are used, and must ask for no password.'
          : 'Anything that runs a program there and carries its input and output, such as "wsl.exe --exec" or "kubectl exec -i pod --".'}
      </p>
      <div className="flex gap-3">
        <Field label="Shown as">
          <input
            name="name"
            required={way === 'command'}
            placeholder={way === 'ssh' ? 'Its SSH name' : 'box'}
            className="field"
            defaultValue={host?.name}
          />
        </Field>
        <Field label="The muster command there">
          <input name="muster" placeholder="Found by itself" className="field" defaultValue={host?.muster} />
        </Field>
      </div>
    </InlineForm>
  )
}
