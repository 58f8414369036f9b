import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { PERMISSIONS } from '@shared/choices'
import type { Permissions, Profile } from '@shared/settings'
import { useProviders, useSetting } from '@/engine/selectors'
import { join, split } from '@/engine/words'
import { Row } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { Button } from '@/ui/Button'
import { Field, InlineForm } from '@/ui/InlineForm'
import { Loading } from '@/ui/Loading'
import { attempt } from '@/ui/overlays'
import { parseVariables } from './variables'

const PERMISSION_NAMES: Record<Permissions, string> = {
  sandboxed: 'Never ask, in a sandbox',
  ask: 'Ask before changes',
  edit: 'Edit files without asking',
  plan: 'Plan only',
  bypass: 'Never ask (unsafe)',
}

function ProfileForm({
  profile,
  onSave,
  onCancel,
}: {
  profile?: Profile
  onSave: (profile: Profile) => Promise<void>
  onCancel: () => void
}): ReactElement {
  const providers = useProviders().filter(({ kind }) => kind === 'agent')
  const [provider, setProvider] = useState(profile?.provider ?? providers[0]?.id ?? '')
  const modes = PERMISSIONS.filter((mode) =>
    providers.find(({ id }) => id === provider)?.permissions?.includes(mode),
  )

  const save = (text: (name: string) => string): Promise<void> =>
    onSave({
      name: text('name'),
      provider,
      permissions: modes.find((mode) => mode === text('permissions')),
      args: split(text('args')),
      env: parseVariables(text('env')),
    })

  return (
    <InlineForm action="Save profile" onSave={save} onCancel={onCancel}>
      <Field label="Name">
        <input
          name="name"
          required
          autoFocus
          placeholder="Work account"
          className="field"
          defaultValue={profile?.name}
        />
      </Field>
      <div className="flex gap-3">
        <Field label="Agent">
          <select className="field" value={provider} onChange={({ target }) => setProvider(target.value)}>
            {providers.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Permissions">
          <select name="permissions" className="field" defaultValue={profile?.permissions}>
            <option value="">The agent’s own setting</option>
            {modes.map((mode) => (
              <option key={mode} value={mode}>
                {PERMISSION_NAMES[mode]}
              </option>
            ))}
          </select>
        </Field>
      </div>
      <Field label="Arguments">
        <input name="args" className="field font-mono text-xs" defaultValue={join(profile?.args ?? [])} />
      </Field>
      <Field label="Environment, one NAME=value a line">
        <textarea
          name="env"
          rows={4}
          className="field h-auto resize-none py-1.5 font-mono text-xs"
          placeholder="HTTPS_PROXY=http://localhost:8080"
          defaultValue={Object.entries(profile?.env ?? {})
            .map((pair) => pair.join('='))
            .join('\n')}
        />
      </Field>
    </InlineForm>
  )
}

export function ProfilesPage(): ReactElement {
  const profiles = useSetting('profiles')
  const providers = useProviders()
  const [editing, setEditing] = useState<number>()

  if (editing !== undefined) {
    // The form takes its agent and permissions from these once, when it opens.
    if (providers.length === 0) return <Loading>Looking for your agents…</Loading>
    const save = (profile: Profile): Promise<void> =>
      saveSettings({ profiles: profiles.toSpliced(editing, 1, profile) }).then(() => setEditing(undefined))
    return <ProfileForm profile={profiles[editing]} onSave={save} onCancel={() => setEditing(undefined)} />
  }
  return (
    <div className="py-4">
      <p className="text-soft">
        A launch profile is an agent with its own arguments, permissions and environment, such as a second
        account or a proxy. It appears beside the agents when you start a task.
      </p>
      {profiles.map(({ name, provider, permissions }, index) => (
        <Row
          key={name}
          label={name}
          help={[
            providers.find(({ id }) => id === provider)?.name ?? provider,
            permissions && PERMISSION_NAMES[permissions],
          ]
            .filter(Boolean)
            .join(' · ')}
        >
          <Button onClick={() => setEditing(index)}>Edit</Button>
          <Button
            look="quiet"
            className="ml-1"
            onClick={() => attempt(() => saveSettings({ profiles: profiles.toSpliced(index, 1) }))}
          >
            Remove
          </Button>
        </Row>
      ))}
      <Button className="mt-4" onClick={() => setEditing(profiles.length)}>
        <Plus />
        New profile
      </Button>
    </div>
  )
}
