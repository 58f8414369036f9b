import { clsx } from 'clsx'
import { Ellipsis, Server, Unplug, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { HostDefinition } from '@shared/settings'
import { isAtLeast } from '@shared/version'
import { engineOf } from '@/engine/connection'
import { localHost } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { join } from '@/engine/words'
import { NextTry } from '@/features/hosts/NextTry'
import { PortButton } from '@/features/hosts/PortButton'
import { retryHost } from '@/features/hosts/actions'
import { LINK_WORDS, useHostStatus } from '@/features/hosts/link-status'
import { AddProjectDialog } from '@/features/projects/AddProjectDialog'
import { Button, IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { Notice } from '@/ui/Notice'
import { isBrowser } from '@/ui/desktop'
import { attempt, openDialog } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'
import { HandOver } from '../HandOver'

function Forward({ name, port }: { name: string; port: number }): ReactElement {
  return (
    <li className="flex items-start">
      <PortButton host={name} port={port} />
      {!isBrowser && (
        <IconButton
          label={`Stop forwarding port ${port}`}
          className="mr-2 size-5!"
          onClick={() => attempt(() => engineOf().call('hosts.unforward', { name, port }))}
        >
          <X />
        </IconButton>
      )}
    </li>
  )
}

interface Props {
  host: HostDefinition
  onEdit: () => void
  onRemove: () => Promise<void>
}

export function HostCard({ host: { name, ssh = name, command }, onEdit, onRemove }: Props): ReactElement {
  const status = useHostStatus(name)
  const { state, problem, version, forwards } = status
  const ownVersion = useEngine((engine) => localHost(engine).info.version)
  const isRetiring = useEngine(({ hosts }) => hosts[name]?.life?.isRetiring)
  const { run, error } = useAction()
  const isConnected = state === 'connected'
  // A newer engine's data may be beyond this version.
  const isOutdated = isConnected && !isAtLeast(version ?? ownVersion, ownVersion) && !isRetiring
  const install = (): void => run(() => engineOf().call('hosts.install', { name }))
  const entries = (): MenuEntry[] => [
    { label: 'Edit…', run: onEdit },
    { label: 'Install Muster There', isDisabled: state === 'installing', run: install },
    'separator',
    { label: 'Remove', run: onRemove },
  ]

  return (
    <li aria-label={name} className="border-b py-3 last:border-b-0">
      <div className="flex items-center gap-2">
        {isConnected ? <Server className="text-good" /> : <Unplug className="text-warn" />}
        <span className="truncate font-medium">{name}</span>
        <span className={clsx('mr-auto shrink-0 text-xs', isConnected ? 'text-good' : 'text-warn')}>
          {LINK_WORDS[state]}
        </span>
        {(state === 'lost' || state === 'bare') && (
          <Button onClick={() => attempt(() => retryHost(name))}>Retry</Button>
        )}
        {(state === 'bare' || isOutdated) && !isBrowser && (
          <Button look="primary" onClick={install}>
            {isOutdated ? `Update to ${ownVersion}` : 'Install Muster'}
          </Button>
        )}
        {isConnected && (
          <Button onClick={() => openDialog(<AddProjectDialog host={name} />)}>Add project…</Button>
        )}
        {!isBrowser && (
          <DropdownMenu entries={entries}>
            <IconButton label={`Options for ${name}`}>
              <Ellipsis />
            </IconButton>
          </DropdownMenu>
        )}
      </div>
      <div className="mt-1 flex flex-col gap-1.5 pl-5.5 text-xs">
        <p className="truncate text-faint select-text">
          {version && `Muster ${version} · `}
          <code className="font-mono">{join(command ?? ['ssh', ssh])}</code>
        </p>
        {problem && state !== 'bare' && (
          <p className="wrap-anywhere text-soft select-text">
            {problem} <NextTry status={status} />
          </p>
        )}
        {state === 'bare' && (
          <p className="text-soft">
            Installing puts it in ~/.muster-engine there, with Node if that is missing. It needs no root.
          </p>
        )}
        {error && <Notice kind="error">{error}</Notice>}
        {forwards.length > 0 && (
          <ul aria-label="Forwarded ports" className="flex flex-wrap">
            {forwards.map(({ port }) => (
              <Forward key={port} name={name} port={port} />
            ))}
          </ul>
        )}
      </div>
      <HandOver host={name} />
    </li>
  )
}
