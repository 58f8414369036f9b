import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { HostDefinition } from '@shared/settings'
import { useSetting } from '@/engine/selectors'
import { saveSettings } from '@/shell/settings/save'
import { Button } from '@/ui/Button'
import { isBrowser } from '@/ui/desktop'
import { toast } from '@/ui/overlays'
import { HostCard } from './HostCard'
import { HostForm } from './HostForm'

export function HostsPage(): ReactElement {
  const hosts = useSetting('hosts')
  const [editing, setEditing] = useState<number>()

  async function remove({ name }: HostDefinition): Promise<void> {
    await saveSettings({ hosts: hosts.filter((other) => other.name !== name) })
    toast(`${name} was removed. Nothing there was stopped or deleted.`)
  }

  if (editing !== undefined) {
    const close = (): void => setEditing(undefined)
    const save = (host: HostDefinition): Promise<void> =>
      saveSettings({ hosts: hosts.toSpliced(editing, 1, host) }).then(close)
    return <HostForm host={hosts[editing]} onSave={save} onCancel={close} />
  }
  return (
    <div className="py-4">
      <p className="text-soft">
        A host is another machine, a container or a WSL system. Its projects appear in this window, and its
        agents go on working when the link is lost.
      </p>
      <ul className="mt-1">
        {hosts.map((host, index) => (
          <HostCard
            key={host.name}
            host={host}
            onEdit={() => setEditing(index)}
            onRemove={() => remove(host)}
          />
        ))}
      </ul>
      {!isBrowser && (
        <Button className="mt-3" onClick={() => setEditing(hosts.length)}>
          <Plus />
          New host
        </Button>
      )}
    </div>
  )
}
