import type { CommandId } from '@shared/commands'
import type { MenuEntry } from '@/ui/Menu'
import { isBrowser } from '@/ui/desktop'
import type {
  Feature,
  MenuPart,
  Menus,
  Ordered,
  PaneKind,
  Panel,
  Resolver,
  SettingsPage,
  Tab,
  View,
  Views,
} from './feature'

const SECTION = 10

let features: readonly Feature[] = []

export function install(installed: readonly Feature[]): void {
  features = installed
}

/** All that the features have of one kind, in the order of the features. */
export const contributed = <Item>(pick: (feature: Feature) => Item | readonly Item[] | undefined): Item[] =>
  features.flatMap((feature) => pick(feature) ?? [])

export const inOrder = <Item extends Ordered>(pick: (feature: Feature) => Item[] | undefined): Item[] =>
  contributed<Item>(pick).sort((a, b) => a.order - b.order)

export const paneKinds = (): PaneKind[] => contributed(({ panes = {} }) => Object.values(panes) as PaneKind[])

/** A tab that a later version stored may be of no known kind. */
export const kindOf = ({ kind }: Tab): PaneKind | undefined =>
  contributed(({ panes }) => panes?.[kind] as PaneKind | undefined)[0]

export const viewNamed = (name: keyof Views): View | undefined => contributed(({ views }) => views?.[name])[0]

export const phoneHome = (): keyof Views | undefined =>
  contributed(({ views = {} }) =>
    (Object.keys(views) as (keyof Views)[]).filter((name) => views[name]?.isPhoneHome),
  )[0]

export const panelNamed = (name: string): Panel | undefined => contributed(({ panels }) => panels?.[name])[0]

export const resolversOf = (id: CommandId): Resolver[] =>
  contributed(({ commands }) => commands?.[id]).reverse()

export const settingsPages = (): SettingsPage[] =>
  inOrder((feature) => feature.settingsPages).filter(({ isAppOnly }) => !(isAppOnly && isBrowser))

export function menuEntries<Name extends keyof Menus>(name: Name, subject: Menus[Name]): MenuEntry[] {
  const parts = inOrder(({ menus }) => menus?.[name] as MenuPart<Menus[Name]>[] | undefined)
  return [...Map.groupBy(parts, ({ order }) => Math.floor(order / SECTION)).values()]
    .map((section) => section.flatMap((part) => part.entries(subject)))
    .filter((entries) => entries.length > 0)
    .flatMap((entries, index) => (index > 0 ? ['separator' as const, ...entries] : entries))
}
