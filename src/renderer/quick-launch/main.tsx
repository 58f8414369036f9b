import '../styles.css'
import { createRoot } from 'react-dom/client'
import { Trouble } from '../app/ErrorBoundary'
import { desktop } from '../desktop'
import { link } from '../engine/links'
import { recallHosts } from '../engine/remembered'
import { restoreDraft } from '../new-task/draft'
import { finishStarts } from '../new-task/starts'
import { followTheme } from '../settings/theme'
import { QuickLaunch } from './QuickLaunch'

const connected = link()
followTheme()

window.addEventListener('keydown', ({ key, defaultPrevented, isComposing }) => {
  // An open list takes the first Esc.
  if (key === 'Escape' && !defaultPrevented && !isComposing) void desktop.hideQuickLaunch()
})

const root = createRoot(document.getElementById('root') as HTMLElement)
connected
  .then(() =>
    Promise.all([restoreDraft('quick-launch').then(() => finishStarts('quick-launch')), recallHosts()]),
  )
  .then(
    () => root.render(<QuickLaunch />),
    (error: unknown) => root.render(<Trouble error={error} />),
  )
