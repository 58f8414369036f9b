import type { ReactElement } from 'react'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import { useEngine } from '@/engine/store'
import { Shortcut } from '@/ui/Shortcut'
import { openDialog } from '@/ui/overlays'
import { Slot } from '../Slot'
import { canRun, runCommand } from '../commands/run'
import { settingsPages } from '../registry'
import { SettingsDialog } from '../settings/SettingsDialog'
import { PaletteDialog, PaletteGroup, isLongEnough, matching } from './parts'

export function CommandGroup({ query }: { query: string }): ReactElement {
  const entries = COMMAND_IDS.filter((id) => id !== 'app.palette' && canRun(id)).map((id) => ({
    id,
    label: COMMANDS[id].title,
    aside: <Shortcut command={id} />,
    run: () => runCommand(id),
  }))
  // Which commands apply follows the engine.
  useEngine()
  return <PaletteGroup heading="Commands" entries={matching(entries, query)} />
}

export function SettingsGroup({ query }: { query: string }): ReactElement | null {
  if (!isLongEnough(query)) return null
  const entries = settingsPages().flatMap(({ name: page, topics = [] }) =>
    [undefined, ...topics].map((topic) => ({
      id: `setting ${page} ${topic}`,
      label: topic ?? page,
      keywords: 'settings',
      aside: topic && <span className="ml-auto shrink-0 text-xs text-faint">{page}</span>,
      run: () => openDialog(<SettingsDialog page={page} topic={topic} />),
    })),
  )
  return <PaletteGroup heading="Settings" entries={matching(entries, query)} />
}

export function Palette(): ReactElement {
  return (
    <PaletteDialog
      placeholder="Search tasks, commands, settings and conversations"
      footer={(query) => <Slot name="paletteFooter" query={query} />}
    >
      {(query) => <Slot name="palette" query={query} />}
    </PaletteDialog>
  )
}
