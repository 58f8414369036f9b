import { always, given } from '@/shell/commands/resolvers'
import { copyLink } from '@/shell/copy-link'
import type { Feature } from '@/shell/feature'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { History } from './History'
import { HistoryPage } from './HistoryPage'
import { ConversationGroups, PaletteIndexProgress } from './HistoryPalette'
import { exportMarkdown, focusSearch, fork, handOff, resume } from './actions'
import { restoreBriefs } from './briefs'
import { focusedConversation, openedConversation, sessionConversation, showConversation } from './store'
import { Usage } from './usage/Usage'

declare module '@/shell/feature' {
  interface Views {
    history: true
    usage: true
  }
}

export const history = {
  views: {
    history: { Page: History, title: 'History', needsNoProject: true },
    usage: { Page: Usage, title: 'Usage', needsNoProject: true },
  },
  commands: {
    'go.history': always(() => showView('history')),
    'go.usage': always(() => showView('usage')),
    'terminal.find': () => (useWorkspace.getState().view === 'history' ? focusSearch : undefined),
    'session.resume': given(openedConversation, resume),
    'session.history': given(sessionConversation, showConversation),
    'session.fork': given(focusedConversation, fork),
    'session.handOff': given(focusedConversation, handOff),
    'session.export': given(focusedConversation, exportMarkdown),
    'session.copyConversationLink': given(focusedConversation, ({ locator, host }) =>
      copyLink({ kind: 'transcript', ...locator, host }),
    ),
  },
  slots: {
    palette: [{ order: 50, Part: ConversationGroups }],
    paletteFooter: [{ order: 10, Part: PaletteIndexProgress }],
  },
  settingsPages: [
    { order: 100, name: 'History', Page: HistoryPage, topics: ['Index conversations', 'Delete the index'] },
  ],
  restore: restoreBriefs,
} satisfies Feature
