import { create } from 'zustand'
import type { Hit, Locator } from '@shared/transcripts'
import { hostNames } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import { focusedSession } from '@/features/agents/sessions/navigation'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'

/** A stored conversation, and the engine that can read it. */
export interface Subject {
  host: string
  locator: Locator
}

export interface Opened extends Subject {
  /** The message to show, and the words to mark in it. */
  found?: { index: number; words: string[] }
}

interface HistoryState {
  /** Whose conversations and usage are shown. */
  host: string
  query: string
  project?: string
  provider?: string
  opened?: Opened
}

export const useHistory = create<HistoryState>(() => ({ host: LOCAL, query: '' }))

export const showHostsHistory = (host: string): void =>
  useHistory.setState({ host, project: undefined, provider: undefined, opened: undefined })

useEngine.subscribe(
  (state) => hostNames(state).includes(useHistory.getState().host) || showHostsHistory(LOCAL),
)

export function openedAt(host: string, { locator, index, snippet, highlights }: Hit): Opened {
  const words = highlights.flatMap(([start, end]) => snippet.slice(start, end).trim() || [])
  return { host, locator, found: index === undefined ? undefined : { index, words } }
}

function show(opened: Opened, query: string): void {
  useHistory.setState({ host: opened.host, opened, query, project: undefined, provider: undefined })
  showView('history')
}

export const showConversation = (subject: Subject): void => show(subject, '')
export const showHit = (host: string, hit: Hit, query: string): void => show(openedAt(host, hit), query)

export const openedConversation = (): Subject | undefined =>
  useWorkspace.getState().view === 'history' ? useHistory.getState().opened : undefined

export function sessionConversation(): Subject | undefined {
  const session = focusedSession()
  if (!session?.conversationId) return undefined
  const { host, guest, provider, conversationId } = session
  return { host, locator: { provider: guest?.provider ?? provider, id: conversationId } }
}

/** The conversation that a command applies to. */
export const focusedConversation = (): Subject | undefined => openedConversation() ?? sessionConversation()
