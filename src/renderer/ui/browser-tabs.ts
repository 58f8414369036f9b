// In a browser, a tab stands for a window.
import { WORKSPACE_KEY } from '@shared/windows'
import type { Frame, Opening } from '@shared/windows'

const SET_ASIDE_KEY = 'window.setAside'

/** It was opened for one thing, so a tab that is opened by hand should not start from its view. */
export const isTabSetAside = (): boolean => sessionStorage.getItem(SET_ASIDE_KEY) !== null

/** The view is handed over in the new tab's own storage, so that no address can dictate one. */
export async function openBrowserTab({ workspace, place }: Opening): Promise<void> {
  const tab = window.open()
  if (!tab) throw new Error('The browser blocked the new tab. Allow pop-ups for this page, and try again.')
  // It begins as a copy of this tab's, with work that only this tab must finish.
  tab.sessionStorage.clear()
  tab.sessionStorage.setItem(WORKSPACE_KEY, workspace)
  if (place) tab.sessionStorage.setItem(SET_ASIDE_KEY, '')
  tab.opener = null
  tab.location.replace(location.origin + location.pathname)
}

export const frameOfTab = (isFront = !document.hidden): Frame => ({
  isFront,
  isFocused: false,
  isAnyFocused: false,
  isQuitWaiting: false,
  closed: [],
})

/** The tab that was last shown or focused is in front. */
export function followFrontTab(listener: (frame: Frame) => void): void {
  const otherTabs = new BroadcastChannel('window.front')
  function claim(): void {
    listener(frameOfTab())
    if (!document.hidden) otherTabs.postMessage('')
  }
  otherTabs.addEventListener('message', () => listener(frameOfTab(false)))
  window.addEventListener('focus', claim)
  document.addEventListener('visibilitychange', claim)
  claim()
}
