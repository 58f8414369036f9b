import '@/styles.css'
import { createRoot } from 'react-dom/client'
import { noteKey } from '@/engine/bursts'
import { link } from '@/engine/links'
import { loadTerminalFont } from '@/features/agents/terminal/font'
import { openLink } from '@/features/overview/links/actions'
import { showNeedsYou } from '@/features/overview/needs-you/store'
import { Trouble } from '@/shell/ErrorBoundary'
import { Window } from '@/shell/Window'
import { listenForCommands } from '@/shell/commands/listen'
import { install } from '@/shell/registry'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { followTheme } from '@/shell/theme'
import { desktop } from '@/ui/desktop'
import { followFrame } from '@/ui/frame'
import { attempt, closeDialog, toast, useOverlays } from '@/ui/overlays'
import { followViewport } from '@/ui/phone'
import { FEATURES } from './features'
import { restoreWindow } from './restore'

install(FEATURES)
const connected = Promise.all([link(), followFrame()])
document.documentElement.dataset.platform = desktop.platform
followTheme()
followViewport()
listenForCommands()
window.addEventListener('keydown', noteKey, { capture: true })

// A dropped file would otherwise replace the page.
for (const type of ['dragover', 'drop']) window.addEventListener(type, (event) => event.preventDefault())

const root = createRoot(document.getElementById('root') as HTMLElement)
const restored = connected.then(restoreWindow)
desktop.onLink((link) => attempt(() => restored.then(() => openLink(link))))
desktop.onInbox((id) => attempt(() => restored.then(closeDialog).then(() => showNeedsYou(id || undefined))))
// The settings dialog shows the same beside the setting.
desktop.onWarning((text) => useOverlays.getState().dialog?.type !== SettingsDialog && toast(text, 'error'))
Promise.all([restored, loadTerminalFont()]).then(
  () => root.render(<Window />),
  (error: unknown) => root.render(<Trouble error={error} />),
)
