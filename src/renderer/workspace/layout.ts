import { randomId } from '../ui/random-id'
// A workspace's panes as a tree: groups of tabs, and splits of two. Every operation is pure.

export interface Group {
  id: string
  /** Session ids. Never empty. */
  tabs: string[]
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
  /** The session that has the keyboard. */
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

export const tabsOf = ({ root }: Layout): string[] => groupsOf(root).flatMap(({ tabs }) => tabs)

export function groupWith({ root }: Layout, tab: string | undefined): Group | undefined {
  return groupsOf(root).find(({ tabs }) => tab !== undefined && tabs.includes(tab))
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
    root: mapGroups(layout.root, (group) => (group.tabs.includes(tab) ? { ...group, active: tab } : group)),
    focused: tab,
  }
}

export function removeTab(layout: Layout, tab: string): Layout {
  const home = groupWith(layout, tab)
  if (!home) return layout
  const tabs = home.tabs.filter((other) => other !== tab)
  const active = home.active === tab ? (tabs[home.tabs.indexOf(tab)] ?? tabs.at(-1)) : home.active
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
export function placeTab(layout: Layout, tab: string, { groupId, zone, before }: Target): Layout {
  const target = groupsOf(layout.root).find(({ id }) => id === groupId) ?? groupWith(layout, layout.focused)
  const staysPut = before === tab || (target?.tabs.length === 1 && target.active === tab)
  if (staysPut && target?.tabs.includes(tab)) return focusTab(layout, tab)

  const own: Group = { id: randomId(), tabs: [tab], active: tab }
  const root = mapGroups(removeTab(layout, tab).root, (group) => {
    if (group.id !== target?.id) return group
    if (zone === 'center') {
      const index = before && group.tabs.includes(before) ? group.tabs.indexOf(before) : group.tabs.length
      return { ...group, tabs: group.tabs.toSpliced(index, 0, tab), active: tab }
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
  return { root: root ? withRoomFor(root, own) : own, focused: tab }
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

/** Drops tabs of sessions that are gone and adds the workspace's own, without taking the keyboard from the user. */
export function reconcile(layout: Layout, own: readonly string[], exists: (tab: string) => boolean): Layout {
  const kept = tabsOf(layout)
    .filter((tab) => !exists(tab))
    .reduce(removeTab, layout)
  return own
    .filter((tab) => !groupWith(kept, tab))
    .reduce((next, tab) => focusTab(placeTab(next, tab, { zone: 'center' }), next.focused ?? tab), kept)
}
