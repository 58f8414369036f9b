// All that a feature can add to the window. The open interfaces here are extended with `declare module`.
import type { ComponentType } from 'react'
import type { CommandId } from '@shared/commands'
import type { Task } from '@shared/model'
import type { EngineState, Held } from '@/engine/store'
import type { MenuEntry } from '@/ui/Menu'

/** What each kind of tab stores, beside its `kind` and `id`. */
export interface TabKinds {}
/** The pages that can fill the window, by the names under which they are stored. */
export interface Views {
  task: true
}
/** The places for components, each with the props that it gives them. */
export interface Slots {
  sidebar: object
  notices: object
  footer: object
  /** Fills the window until there is a project. */
  welcome: object
  /** Always mounted, and shows nothing in the page's flow. */
  background: object
  palette: { query: string }
  paletteFooter: { query: string }
}
/** The menus that features add to, each with what it is opened on. */
export interface Menus {
  newTab: { groupId: string; activeId: string }
}

export type TabOf<Kind extends keyof TabKinds> = { kind: Kind; id: string } & TabKinds[Kind]
export type Tab = { [Kind in keyof TabKinds]: TabOf<Kind> }[keyof TabKinds]

export interface PaneProps<Shown = Tab> {
  tab: Shown
  isFocused: boolean
}

export interface PaneKind<Shown = Tab> {
  Pane: ComponentType<PaneProps<Shown>>
  /** Draws a `TabFrame`. */
  Tab: ComponentType<{ tab: Shown }>
  /** A tab is dropped once what it shows is gone. */
  exists(tab: Shown, engine: EngineState): boolean
  /** Takes the place of merely removing the tab. */
  close?(tab: Shown): unknown
  /** The tabs that a workspace has without being asked. */
  ownTabs?(workspace: string, engine: EngineState): Shown[]
  /** The id of a tab that should come to the front as its workspace is shown. */
  urgentTab?(workspace: string, engine: EngineState): string | undefined
}

export interface View {
  Page: ComponentType
  /** Names a window that shows it. */
  title?: string
  /** The tasks whose panes it shows, to which their links then lead. */
  tasksInView?: () => string[]
  /** What commands apply to here. */
  focus?(): { taskId?: string; tab?: Tab }
  needsNoProject?: boolean
  /** A phone shows this one in place of any that it has no use for. */
  isPhoneHome?: boolean
  isUselessOnPhone?(current: string | undefined): boolean
}

/** One at a time stands beside a task's panes. It draws an `aside` whose id is the panel's. */
export interface Panel {
  Content: ComponentType<{ task: Held<Task> }>
  appliesTo(task: Held<Task>, engine: EngineState): boolean
  /** Names a panel that shares the width with the panes, and can take their place. Others are narrow. */
  resizeLabel?: string
}

export interface SettingsPage extends Ordered {
  name: string
  Page: ComponentType
  /** What the palette finds on it. A test holds these to the rows that it shows. */
  topics?: string[]
  isAppOnly?: boolean
}

/** Returns what the command would do now, or nothing where it does not apply. */
export type Resolver = () => (() => unknown) | undefined
export type Commands = Partial<Record<CommandId, Resolver>>

/** Lower numbers come first. */
export interface Ordered {
  order: number
}

export interface MenuPart<Subject> extends Ordered {
  entries(subject: Subject): MenuEntry[]
}

export interface Feature {
  panes?: { [Kind in keyof TabKinds]?: PaneKind<TabOf<Kind>> }
  views?: { [Name in keyof Views]?: View }
  panels?: Record<string, Panel>
  /** Where several features have one command, the last one that applies is run. */
  commands?: Commands
  settingsPages?: SettingsPage[]
  slots?: { [Name in keyof Slots]?: (Ordered & { Part: ComponentType<Slots[Name]> })[] }
  /** Each ten of `order` is a section, with a line between. */
  menus?: { [Name in keyof Menus]?: MenuPart<Menus[Name]>[] }
  /** Loads what it has stored, before anything is drawn. */
  restore?(): Promise<unknown>
  /** Runs once every feature is restored. */
  start?(): void
  /** Drops what it keeps for projects, tasks and sessions that are gone. */
  prune?(exists: (id: string) => boolean): void
}
