import './styles.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/App'
import { Trouble } from './app/ErrorBoundary'
import { followViewport } from './browser/phone'
import { listenForCommands } from './commands/listen'
import { desktop } from './desktop'
import { link } from './engine/links'
import { showNeedsYou } from './needs-you/store'
import { openLink } from './links/actions'
import { SettingsDialog } from './settings/SettingsDialog'
import { followTheme } from './settings/theme'
import { loadTerminalFont } from './terminal/font'
import { attempt, closeDialog, toast, useOverlays } from './ui/overlays'
import { restoreWorkspace } from './workspace/persistence'

const connected = link()
followTheme()
followViewport()
listenForCommands()

// A dropped file would otherwise replace the page.
for (const type of ['dragover', 'drop']) window.addEventListener(type, (event) => event.preventDefault())

const root = createRoot(document.getElementById('root') as HTMLElement)
const restored = connected.then(restoreWorkspace)
desktop.onLink((link) => attempt(() => restored.then(() => openLink(link))))
desktop.onInbox((id) => attempt(() => restored.then(closeDialog).then(() => showNeedsYou(id || undefined))))
// The settings dialog shows the same beside the setting.
desktop.onWarning((text) => useOverlays.getState().dialog?.type !== SettingsDialog && toast(text, 'error'))
Promise.all([restored, loadTerminalFont()]).then(
  () => root.render(<App />),
  (error: unknown) => root.render(<Trouble error={error} />),
)
