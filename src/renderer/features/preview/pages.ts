// The live pages of this window. They outlast their panes, since a webview loads again whenever it is moved.
import { create } from 'zustand'
import { messageOf } from '@shared/errors'
import { BLANK_PAGE, PREVIEW_LIMITS } from '@shared/preview'
import type { PageAction, PageState } from '@shared/preview'
import { engineOf } from '@/engine/connection'
import { LOCAL } from '@/engine/store'
import { desktop } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { pruneStore } from '@/ui/pruned'
import { asOnHost, portOf, throughForward } from './address'
import { bridge } from './bridge'

export interface Page {
  taskId: string
  host: string
  /** The address that was last asked for or arrived at. */
  url: string
  /** Rises when it needs a new webview. */
  generation: number
  /** Of its web contents, once those exist. */
  id?: number
  state?: PageState
  /** Why it could not even be asked for. */
  problem?: string
  /** The host's origin for each forwarded one. */
  origins: Record<string, string>
  hiddenAt?: number
}

/** By tab, in an order that never changes. */
export const usePages = create<Record<string, Page>>(() => ({}))
export const pageOf = (tabId: string): Page | undefined => usePages.getState()[tabId]

export function changePage(tabId: string, changes: Partial<Page>): void {
  const page = pageOf(tabId)
  if (page) usePages.setState({ [tabId]: { ...page, ...changes } })
}

export const isDrawn = (page: Page | undefined): boolean =>
  page?.state !== undefined && page.state.url !== BLANK_PAGE && !page.state.failure && !page.problem

export function act(tabId: string, action: PageAction): void {
  const { id } = pageOf(tabId) ?? {}
  if (id !== undefined) attempt(() => bridge.call('act', id, action))
}

/** The address under which this machine reaches one of a task's. */
async function reach(host: string, url: string): Promise<string> {
  const port = portOf(url)
  if (host === LOCAL || port === undefined) return url
  return throughForward(url, (await engineOf().call('hosts.forward', { name: host, port })).localPort)
}

export async function openExternally({ host, origins }: Page, url: string): Promise<void> {
  await desktop.openLink(await reach(host, asOnHost(url, origins)))
}

export async function navigate(tabId: string, url: string): Promise<void> {
  const before = pageOf(tabId)
  if (!before) return
  const { id, host, problem, generation } = before
  changePage(tabId, { url, problem: undefined })
  // It loads this address as soon as it has its web contents.
  if (id === undefined) return changePage(tabId, { generation: problem ? generation + 1 : generation })
  try {
    const reached = await reach(host, url)
    const origins = reached === url ? {} : { [new URL(reached).origin]: new URL(url).origin }
    changePage(tabId, { origins: { ...pageOf(tabId)?.origins, ...origins } })
    await bridge.call('load', id, reached, host !== LOCAL)
  } catch (error) {
    changePage(tabId, { problem: messageOf(error) })
  }
}

export function reload(tabId: string): void {
  const page = pageOf(tabId)
  // After a failure its port may have to be forwarded again.
  if (isDrawn(page)) act(tabId, 'reload')
  else if (page) void navigate(tabId, page.url)
}

export function takeState(tabId: string, state: PageState): void {
  const page = pageOf(tabId)
  if (!page) return
  // While it loads another address, it still reports the old one.
  const hasMoved = state.url !== BLANK_PAGE && (state.url !== page.state?.url || !state.isLoading)
  changePage(tabId, { state, ...(hasMoved && !page.problem && { url: asOnHost(state.url, page.origins) }) })
}

/** Brings a tab's page into view, and returns what takes it out again. */
export function showPage(tabId: string, first: Pick<Page, 'taskId' | 'host' | 'url'>): () => void {
  const page = pageOf(tabId) ?? { ...first, generation: 0, origins: {} }
  usePages.setState({ [tabId]: { ...page, hiddenAt: undefined } })
  act(tabId, 'show')
  return () => {
    changePage(tabId, { hiddenAt: performance.now() })
    act(tabId, 'hide')
    // By then the pane that takes its place has claimed its own page.
    queueMicrotask(dropLongestHidden)
  }
}

function dropLongestHidden(): void {
  const surplus = Object.entries(usePages.getState())
    .flatMap(([tabId, { hiddenAt }]) => (hiddenAt === undefined ? [] : { tabId, hiddenAt }))
    .sort((a, b) => b.hiddenAt - a.hiddenAt)
    .slice(PREVIEW_LIMITS.hiddenPages)
  pruneStore(usePages, (id) => !surplus.some(({ tabId }) => tabId === id))
}
