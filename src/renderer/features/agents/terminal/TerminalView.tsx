import { memo, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { DragEvent, ReactElement } from 'react'
import { useClients } from '@/engine/connection'
import { isHere, machineName } from '@/engine/host-names'
import { useSetting } from '@/engine/selectors'
import { panes } from '@/shell/layout/pane-controls'
import { useTheme } from '@/shell/theme'
import { ContextMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { useShortcut } from '@/ui/Shortcut'
import { desktop } from '@/ui/desktop'
import { toast, useOverlays } from '@/ui/overlays'
import { isTouch } from '@/ui/phone'
import { focusUnasked } from '@/ui/unasked-focus'
import { useFileLinks } from '../file-links'
import { FindBar } from './FindBar'
import { TerminalKeys } from './TerminalKeys'
import { appearance } from './create'
import { linkFiles } from './file-links'
import { PaneTerminal } from './pane-terminal'
import { quotePath } from './quote-path'
import { useTap } from './use-tap'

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
  const [fontSize, fontFamily, scrollback, gpu, screenReaderMode] = [
    useSetting('fontSize'),
    useSetting('fontFamily'),
    useSetting('scrollback'),
    useSetting('gpu'),
    useSetting('screenReader'),
  ]
  const options = useMemo(
    () => ({ ...appearance(theme, { fontSize, fontFamily }), scrollback, screenReaderMode }),
    [theme, fontSize, fontFamily, scrollback, screenReaderMode],
  )
  const firstOptions = useEffectEvent(() => options)

  useLayoutEffect(() => {
    if (!element.current || !client) return undefined
    const created = new PaneTerminal(element.current, client, id, firstOptions(), gpu)
    panes.set(id, {
      focus: () => isTouch() || created.xterm.focus(),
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
  const links = useFileLinks(id)
  useEffect(() => {
    const provider = pane && links && linkFiles(pane.xterm, links)
    return () => provider?.dispose()
  }, [pane, links])
  const wayOut = useShortcut('go.nextRegion')
  useEffect(
    () =>
      pane?.xterm.textarea?.setAttribute('aria-description', wayOut ? `${wayOut} leaves the terminal.` : ''),
    [pane, wayOut],
  )
  useEffect(() => {
    if (!isFocused || hasDialog || isTouch()) return undefined
    return focusUnasked(() => pane?.xterm.focus())
  }, [pane, isFocused, hasDialog])

  const tap = useTap(() => pane?.xterm.focus())

  function pastePaths({ dataTransfer }: DragEvent): void {
    if (dataTransfer.files.length > 0 && !isHere(host))
      return toast(`A file from here has no path on ${machineName(host)}.`, 'error')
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
    <>
      <div data-terminal={id} className="relative min-h-0 flex-1" onDrop={pastePaths}>
        <ContextMenu entries={entries}>
          <div ref={element} {...tap} className="absolute inset-y-2 right-0.5 left-3 overflow-hidden" />
        </ContextMenu>
        {pane && findRequest > 0 && (
          <FindBar pane={pane} request={findRequest} onClose={() => setFindRequest(0)} />
        )}
      </div>
      {pane && isTouch() && <TerminalKeys terminal={pane.xterm} />}
    </>
  )
})
