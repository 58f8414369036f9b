import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Feature } from '@/shell/feature'
import { pruneStore } from '@/ui/pruned'
import { restoreChatDrafts, useDrafts } from './chat/composer/drafts'
import { AGENT_COMMANDS } from './commands'
import { reopenPromptEdit } from './queue/PromptDialog'
import { restorePromptEdit, usePromptEdit } from './queue/edit-store'
import { SessionPane } from './sessions/SessionPane'
import { SessionTab } from './sessions/SessionTab'
import { closeSession } from './sessions/actions'
import { NewSessionGroup, launchEntries } from './sessions/launching'
import { followStart, sessionTab, urgentSession } from './sessions/navigation'
import { DelegationPage } from './settings/DelegationPage'
import { ProfilesPage } from './settings/ProfilesPage'
import { ProvidersPage } from './settings/ProvidersPage'

export const agents = {
  panes: {
    session: {
      Pane: ({ tab, isFocused }) => <SessionPane id={tab.id} isFocused={isFocused} />,
      Tab: SessionTab,
      exists: ({ id }, { sessions }) => id in sessions,
      close({ id }) {
        const session = useEngine.getState().sessions[id]
        return session && closeSession(session)
      },
      ownTabs: (workspace, engine) => sessionsIn(engine, workspace).map(({ id }) => sessionTab(id)),
      urgentTab: urgentSession,
    },
  },
  commands: AGENT_COMMANDS,
  menus: {
    newTab: [
      { order: 10, entries: (strip) => launchEntries(strip, 'terminal') },
      { order: 20, entries: (strip) => launchEntries(strip, 'chat') },
    ],
  },
  slots: { palette: [{ order: 30, Part: NewSessionGroup }] },
  settingsPages: [
    { order: 40, name: 'Providers', Page: ProvidersPage },
    { order: 50, name: 'Profiles', Page: ProfilesPage },
    {
      order: 90,
      name: 'Delegation',
      Page: DelegationPage,
      topics: ['Let agents start other agents', 'Levels of delegation', 'Tasks for each agent'],
    },
  ],
  restore: () => Promise.all([restoreChatDrafts(), restorePromptEdit()]),
  start() {
    reopenPromptEdit()
    useEngine.subscribe(followStart)
  },
  prune(exists) {
    pruneStore(useDrafts, exists)
    const { edit } = usePromptEdit.getState()
    if (edit && !exists(edit.sessionId)) usePromptEdit.setState({ edit: null })
  },
} satisfies Feature
