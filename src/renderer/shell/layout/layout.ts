// A workspace's panes as a tree: groups of tabs, and splits of two. Every operation is pure.
import { randomId } from '@/ui/random-id'
import type { Tab } from '../feature'

export interface Group {
  id: string
  /** Never empty. */
  tabs: Tab[]
  active: string
}

export interface Split {
  id: string
  direction: 'horizontal' | 'vertical'
  first: Pane
  second: Pane
  /** The share of the first pane, in percent. */
  size: number
}

export type Pane = Group | Split

export interface Layout {
  root?: Pane
  /** The id of the tab that has the keyboard. */
  focused?: string
}

export type Zone = 'center' | 'left' | 'right' | 'top' | 'bottom'

export interface Target {
  /** Defaults to the focused group. */
  groupId?: string
  zone: Zone
  /** In the centre, the tab to go in front of. */
  before?: string
}

export const isGroup = (pane: Pane): pane is Group => 'tabs' in pane

export function groupsOf(pane: Pane | undefined): Group[] {
  if (!pane) return []
  return isGroup(pane) ? [pane] : [...groupsOf(pane.first), ...groupsOf(pane.second)]
}

export const tabsOf = ({ root }: Layout): Tab[] => groupsOf(root).flatMap(({ tabs }) => tabs)

export const tabWith = (layout: Layout, id: string | undefined): Tab | undefined =>
  tabsOf(layout).find((tab) => tab.id === id)

const indexIn = ({ tabs }: Group, id: string | undefined): number => tabs.findIndex((tab) => tab.id === id)

export function groupWith({ root }: Layout, tab: string | undefined): Group | undefined {
  return groupsOf(root).find((group) => indexIn(group, tab) >= 0)
}

/** Rebuilds the tree with each group replaced. A split that loses a side gives way to the other. */
function mapGroups(pane: Pane | undefined, replace: (group: Group) => Pane | undefined): Pane | undefined {
  if (!pane || isGroup(pane)) return pane && replace(pane)
  const [first, second] = [mapGroups(pane.first, replace), mapGroups(pane.second, replace)]
  return first && second ? { ...pane, first, second } : (first ?? second)
}

export function focusTab(layout: Layout, tab: string): Layout {
  if (layout.focused === tab || !groupWith(layout, tab)) return layout
  return {
    root: mapGroups(layout.root, (group) => (indexIn(group, tab) >= 0 ? { ...group, active: tab } : group)),
    focused: tab,
  }
}

export function removeTab(layout: Layout, tab: string): Layout {
  const home = groupWith(layout, tab)
  if (!home) return layout
  const tabs = home.tabs.filter(({ id }) => id !== tab)
  const active = home.active === tab ? (tabs[indexIn(home, tab)] ?? tabs.at(-1))?.id : home.active
  const root = mapGroups(layout.root, (group) =>
    group === home ? (active ? { ...group, tabs, active } : undefined) : group,
  )
  return { root, focused: layout.focused === tab ? (active ?? groupsOf(root)[0]?.active) : layout.focused }
}

const SMALLEST_SHARE = 0.2

/** How much of a pane's width or height a group has, or 0 if it is elsewhere. */
function shareOf(pane: Pane, group: Group, direction: Split['direction']): number {
  if (isGroup(pane)) return Number(pane === group)
  const [first, second] = pane.direction === direction ? [pane.size / 100, 1 - pane.size / 100] : [1, 1]
  return first * shareOf(pane.first, group, direction) + second * shareOf(pane.second, group, direction)
}

function countAlong(pane: Pane, direction: Split['direction']): number {
  if (isGroup(pane)) return 1
  const [first, second] = [countAlong(pane.first, direction), countAlong(pane.second, direction)]
  return pane.direction === direction ? first + second : Math.max(first, second)
}

function evenedOut(pane: Pane, direction: Split['direction']): Pane {
  if (isGroup(pane)) return pane
  const halves = { first: evenedOut(pane.first, direction), second: evenedOut(pane.second, direction) }
  if (pane.direction !== direction) return { ...pane, ...halves }
  // A split reads its size only when it is first shown, which a new id makes it be.
  const size = (100 * countAlong(pane.first, direction)) / countAlong(pane, direction)
  return { ...pane, ...halves, id: randomId(), size }
}

/** Halving again and again would leave a sliver, so the panes beside it then share evenly. */
const withRoomFor = (root: Pane, group: Group): Pane =>
  (['horizontal', 'vertical'] as const).reduce((pane, direction) => {
    const share = shareOf(pane, group, direction)
    return share > 0 && share < SMALLEST_SHARE ? evenedOut(pane, direction) : pane
  }, root)

/** Adds a tab or moves it, and focuses it. */
export function placeTab(layout: Layout, tab: Tab, { groupId, zone, before }: Target): Layout {
  const target = groupsOf(layout.root).find(({ id }) => id === groupId) ?? groupWith(layout, layout.focused)
  const staysPut = before === tab.id || (target?.tabs.length === 1 && target.active === tab.id)
  if (staysPut && target && indexIn(target, tab.id) >= 0) return focusTab(layout, tab.id)

  const own: Group = { id: randomId(), tabs: [tab], active: tab.id }
  const root = mapGroups(removeTab(layout, tab.id).root, (group) => {
    if (group.id !== target?.id) return group
    if (zone === 'center') {
      const index = indexIn(group, before) >= 0 ? indexIn(group, before) : group.tabs.length
      return { ...group, tabs: group.tabs.toSpliced(index, 0, tab), active: tab.id }
    }
    const [first, second] = zone === 'left' || zone === 'top' ? [own, group] : [group, own]
    return {
      id: randomId(),
      direction: zone === 'left' || zone === 'right' ? 'horizontal' : 'vertical',
      first,
      second,
      size: 50,
    }
  })
  return { root: root ? withRoomFor(root, own) : own, focused: tab.id }
}

/** Changes what a tab stores, where it stands. */
export function updateTab(layout: Layout, tab: Tab): Layout {
  const home = groupWith(layout, tab.id)
  if (!home) return layout
  const updated = { ...home, tabs: home.tabs.with(indexIn(home, tab.id), tab) }
  return { ...layout, root: mapGroups(layout.root, (group) => (group === home ? updated : group)) }
}

export function resizeSplit(layout: Layout, splitId: string, size: number): Layout {
  const resize = (pane: Pane): Pane =>
    isGroup(pane)
      ? pane
      : {
          ...pane,
          size: pane.id === splitId ? size : pane.size,
          first: resize(pane.first),
          second: resize(pane.second),
        }
  return { ...layout, root: layout.root && resize(layout.root) }
}

/** Drops tabs of what is gone and adds the workspace's own, without taking the keyboard from the user. */
export function reconcile(layout: Layout, own: readonly Tab[], exists: (tab: Tab) => boolean): Layout {
  const kept = tabsOf(layout)
    .filter((tab) => !exists(tab))
    .reduce((next, { id }) => removeTab(next, id), layout)
  return own
    .filter(({ id }) => !groupWith(kept, id))
    .reduce((next, tab) => focusTab(placeTab(next, tab, { zone: 'center' }), next.focused ?? tab.id), kept)
}
