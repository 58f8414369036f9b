import '@/styles.css'
import { createRoot } from 'react-dom/client'
import { link } from '@/engine/links'
import { recallHosts } from '@/engine/remembered'
import { restoreDraft } from '@/features/start/new-task/draft'
import { finishStarts } from '@/features/start/new-task/starts'
import { Trouble } from '@/shell/ErrorBoundary'
import { followTheme } from '@/shell/theme'
import { desktop } from '@/ui/desktop'
import { QuickLaunch } from './QuickLaunch'
import { promptField } from './typed-ahead'

const connected = link()
followTheme()

// It is only hidden, and the first key of its next use belongs to the prompt.
const backToPrompt = (): void => promptField()?.focus()
window.addEventListener('blur', backToPrompt)

window.addEventListener('keydown', ({ key, defaultPrevented, isComposing }) => {
  // An open list takes the first Esc.
  if (key !== 'Escape' || defaultPrevented || isComposing) return
  backToPrompt()
  void desktop.hideQuickLaunch()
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
