// Where the page's stores are kept.
import { FIRST_WINDOW, ownKey } from '@shared/windows'
import { isTabSetAside } from '@/ui/browser-tabs'
import { isBrowser } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { engineOf } from './connection'

export interface Shelf {
  load(key: string): Promise<string | null | undefined>
  save(key: string, value: string): Promise<unknown>
}

export const inEngine: Shelf = {
  load: async (key) => (await engineOf().call('client.load', { key })).value,
  save: (key, value) => engineOf().call('client.save', { key, value }),
}

const thisWindow = (): string => new URLSearchParams(location.search).get('window') ?? FIRST_WINDOW

const inWindow: Shelf = {
  load: (key) => inEngine.load(ownKey(key, thisWindow())),
  save: (key, value) => inEngine.save(ownKey(key, thisWindow()), value),
}

/** A phone must not replace the desktop's layout and drafts with its own. */
const inBrowser: Shelf = {
  load: async (key) => localStorage.getItem(key),
  save: async (key, value) => attempt(() => localStorage.setItem(key, value)),
}

const onlyInTab: Shelf = {
  load: async (key) => sessionStorage.getItem(key),
  save: async (key, value) => attempt(() => sessionStorage.setItem(key, value)),
}

/** A new tab starts from what any tab saved last, and then keeps its own through reloads. */
const inTab: Shelf = {
  async load(key) {
    const value = sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? ''
    // Or a reload would take up what another tab has saved since.
    await onlyInTab.save(key, value)
    return value
  },
  async save(key, value) {
    await onlyInTab.save(key, value)
    if (!isTabSetAside()) await inBrowser.save(key, value)
  },
}

/** All windows have what is `shared`. Each has its own `view`, and its own `work`, which no other may start from. */
export function shelfFor(kind: 'shared' | 'view' | 'work'): Shelf {
  if (!isBrowser) return kind === 'shared' ? inEngine : inWindow
  return { shared: inBrowser, view: inTab, work: onlyInTab }[kind]
}
