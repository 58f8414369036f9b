import { memo, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { DragEvent, ReactElement } from 'react'
import { desktop } from '../desktop'
import { useClients } from '../engine/connection'
import { useSetting } from '../engine/selectors'
import { useTheme } from '../settings/theme'
import { ContextMenu } from '../ui/Menu'
import type { MenuEntry } from '../ui/Menu'
import { useOverlays } from '../ui/overlays'
import { FindBar } from './FindBar'
import { appearance } from './create'
import { PaneTerminal } from './pane-terminal'
import { panes } from './panes'
import { quotePath } from './quote-path'

interface Props {
  id: string
  host: string
  isFocused: boolean
}

export const TerminalView = memo(function TerminalView({ id, host, isFocused }: Props): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  const [pane, setPane] = useState<PaneTerminal>()
  const [findRequest, setFindRequest] = useState(0)
  const client = useClients((clients) => clients[host])
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const theme = useTheme((state) => state.theme)
  const [fontSize, fontFamily, scrollback, gpu] = [
    useSetting('fontSize'),
    useSetting('fontFamily'),
    useSetting('scrollback'),
    useSetting('gpu'),
  ]
  const options = useMemo(
    () => ({ ...appearance(theme, { fontSize, fontFamily }), scrollback }),
    [theme, fontSize, fontFamily, scrollback],
  )
  const firstOptions = useEffectEvent(() => options)

  useLayoutEffect(() => {
    if (!element.current || !client) return undefined
    const created = new PaneTerminal(element.current, client, id, firstOptions(), gpu)
    panes.set(id, {
      focus: () => created.xterm.focus(),
      size: () => created.size(),
      copy: () => created.copy(),
      paste: async () => created.paste(await desktop.readClipboard()),
      find: () => setFindRequest((request) => request + 1),
    })
    setPane(created)
    return () => {
      panes.delete(id)
      created.dispose()
    }
  }, [client, id, gpu])

  useEffect(() => pane?.restyle(options), [pane, options])
  useEffect(() => {
    if (isFocused && !hasDialog) pane?.xterm.focus()
  }, [pane, isFocused, hasDialog])

  function pastePaths({ dataTransfer }: DragEvent): void {
    const paths = Array.from(dataTransfer.files, (file) => desktop.pathOfFile(file)).filter(Boolean)
    if (paths.length > 0) pane?.paste(paths.map((path) => `${quotePath(path, desktop.platform)} `).join(''))
  }

  const entries = (): MenuEntry[] => [
    {
      label: 'Copy',
      shortcut: 'terminal.copy',
      isDisabled: !pane?.xterm.hasSelection(),
      run: () => panes.get(id)?.copy(),
    },
    { label: 'Paste', shortcut: 'terminal.paste', run: () => panes.get(id)?.paste() },
    { label: 'Select All', run: () => pane?.xterm.selectAll() },
    'separator',
    { label: 'Find…', shortcut: 'terminal.find', run: () => panes.get(id)?.find() },
  ]

  return (
    <div data-terminal={id} className="relative min-h-0 flex-1" onDrop={pastePaths}>
      <ContextMenu entries={entries}>
        <div ref={element} className="absolute inset-y-2 right-0.5 left-3 overflow-hidden" />
      </ContextMenu>
      {pane && findRequest > 0 && (
        <FindBar pane={pane} request={findRequest} onClose={() => setFindRequest(0)} />
      )}
    </div>
  )
})
