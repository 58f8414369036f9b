import { clsx } from 'clsx'
import { FolderPlus, Server, Unplug } from 'lucide-react'
import type { ReactElement } from 'react'
import { LINK_WORDS, useHostStatus } from '@/features/hosts/link-status'
import { AddProjectDialog } from '@/features/projects/AddProjectDialog'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { IconButton } from '@/ui/Button'
import { openDialog } from '@/ui/overlays'

/** Heads the projects of another machine. */
export function HostRow({ host, isFirst }: { host: string; isFirst: boolean }): ReactElement {
  const { state, problem } = useHostStatus(host)
  const isConnected = state === 'connected'
  return (
    <div data-host={host} className={clsx('flex h-9 items-center pr-0.5', !isFirst && 'border-t pt-2')}>
      <button
        type="button"
        title={problem}
        className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-xs"
        onClick={() => openDialog(<SettingsDialog page="Hosts" />)}
      >
        {isConnected ? <Server className="text-faint" /> : <Unplug className="text-warn" />}
        <span className="truncate font-semibold">{host}</span>
        {!isConnected && <span className="ml-auto shrink-0 text-warn">{LINK_WORDS[state]}</span>}
      </button>
      {isConnected && (
        <IconButton
          label={`Add a project on ${host}`}
          onClick={() => openDialog(<AddProjectDialog host={host} />)}
        >
          <FolderPlus />
        </IconButton>
      )}
    </div>
  )
}
