import { restoreChatDrafts } from '../chat/composer/drafts'
import { useClients } from '../engine/connection'
import { persist } from '../engine/persist'
import { rememberHosts } from '../engine/remembered'
import { useEngine } from '../engine/store'
import { restoreBriefs } from '../history/briefs'
import { restoreDraft } from '../new-task/draft'
import { finishStarts } from '../new-task/starts'
import { warnOfMemory } from '../processes/actions'
import { reopenPromptEdit } from '../queue/PromptDialog'
import { restorePromptEdit } from '../queue/edit-store'
import { restoreComments } from '../review/comment-store'
import { restoreReview } from '../review/store'
import { followStart } from './actions'
import { pruneStoredState } from './prune'
import { reconcileWorkspace, useWorkspace } from './store'

export async function restoreWorkspace(): Promise<void> {
  await Promise.all([
    rememberHosts(),
    persist('window.workspace', useWorkspace, undefined, { isOwn: true }),
    restoreDraft('window').then(() => finishStarts('window')),
    restoreChatDrafts(),
    restoreBriefs(),
    restoreReview(),
    restoreComments(),
    restorePromptEdit(),
  ])
  reconcileWorkspace()
  pruneStoredState(useEngine.getState())
  reopenPromptEdit()
  useEngine.subscribe(reconcileWorkspace)
  useEngine.subscribe(followStart)
  useEngine.subscribe(pruneStoredState)
  useEngine.subscribe(warnOfMemory)
  // A folder further up can be moved without any event.
  window.addEventListener('focus', () => {
    for (const client of Object.values(useClients.getState())) client.notify('tasks.check', {})
  })
}
