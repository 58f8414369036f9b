import { isAgent } from '@shared/agents'
import type { Capability } from '@shared/chat'
import type { CommandId } from '@shared/commands'
import type { Session } from '@shared/model'
import { askToStopEverything } from '../background/stop-everything'
import { can, clearConversation, compactConversation, interrupt, switchMode } from '../chat/controls'
import { desktop } from '../desktop'
import { hostNames } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import * as history from '../history/actions'
import {
  focusedConversation,
  openedConversation,
  sessionConversation,
  showConversation,
} from '../history/store'
import { goToRegion } from '../keys/regions'
import { copyLink } from '../links/copy'
import { continuable, continueAll } from '../needs-you/continue-all'
import { showNeedsYou } from '../needs-you/store'
import { NewTaskDialog } from '../new-task/NewTaskDialog'
import { copyDiagnostics } from '../notices/actions'
import { Palette } from '../palette/Palette'
import { toggleRun } from '../processes/actions'
import { AddProjectDialog } from '../projects/AddProjectDialog'
import { openProjectSettings } from '../projects/ProjectSettingsDialog'
import { removeProject, startDemo } from '../projects/actions'
import { queuePrompt } from '../queue/PromptDialog'
import { REVIEW_ID, focusReview, isReviewFocused } from '../review/show'
import { SettingsDialog } from '../settings/SettingsDialog'
import { changeFontSize, saveSettings, toggleScreenReader } from '../settings/actions'
import { useTheme } from '../settings/theme'
import { looseSessionIds, sidebarRows } from '../sidebar/rows'
import * as tasks from '../tasks/actions'
import { isBeingMade } from '../tasks/checkout'
import { canContinue, continueTask } from '../tasks/next-action'
import { panes } from '../terminal/panes'
import type { PaneControls } from '../terminal/panes'
import { openDialog, toast } from '../ui/overlays'
import { copySelection, selectedText } from '../ui/selection'
import * as workspace from '../workspace/actions'
import { groupsOf } from '../workspace/layout'
import type { Zone } from '../workspace/layout'
import { closeTab, focusedWorkspace, resumeSession, startSession, stopSession } from '../workspace/sessions'
import { toggleProcesses, toggleSidebar, toggleTimeline } from '../workspace/side-panels'
import { currentLayout, focusedSession, focusedTask, useWorkspace } from '../workspace/store'
import { always, focusedProject, given, inApp, taskThat } from './resolvers'
import { REVIEW_ACTIONS } from './review-actions'
import type { Resolver } from './run'
import { UPSTREAM_ACTIONS } from './upstream-actions'

const sessionThat = (fits: (session: Session) => unknown) => (): Held<Session> | undefined =>
  [focusedSession()].find((session) => session && fits(session))

const sessionWith = (capability: Capability): (() => Held<Session> | undefined) =>
  sessionThat((session) => can(session, capability))

/** A chat has its composer, and a plain shell would run a prompt as a command. */
const isTerminalAgent = (session: Session): boolean =>
  session.mode === 'terminal' &&
  isAgent(session) &&
  session.state !== 'exited' &&
  session.state !== 'stopping'

const activeTask = taskThat(({ archived }) => !archived)

const taskWithFiles = taskThat((task) => !task.archived && !isBeingMade(task))

const focusedPane = (): PaneControls | undefined => panes.get(focusedSession()?.id ?? '')

const newShell = (zone: Zone): Resolver =>
  given(focusedWorkspace, (id) => startSession(id, { provider: 'shell' }, { zone }))

function goToTask(step: number): void {
  const engine = useEngine.getState()
  const { current, collapsedProjects } = useWorkspace.getState()
  const ids = sidebarRows(engine, looseSessionIds(engine), collapsedProjects, hostNames()).flatMap(
    ({ kind, id }) => (kind === 'workspace' ? id : []),
  )
  const next = workspace.cycle(ids, current, step)
  if (next) workspace.showWorkspace(next)
}

/** The review, while it is shown, comes after the last pane. */
function goToNextPane(): void {
  const { root, focused } = currentLayout()
  const tabs = groupsOf(root).map(({ active }) => active)
  if (isReviewFocused() && tabs[0]) workspace.focusSession(tabs[0])
  else if (document.getElementById(REVIEW_ID) && focused === tabs.at(-1)) focusReview()
  else workspace.goToNextPane()
}

const hasProjects = (): boolean => Object.keys(useEngine.getState().projects).length > 0

export const ACTIONS: Record<CommandId, Resolver> = {
  ...REVIEW_ACTIONS,
  ...UPSTREAM_ACTIONS,
  'task.new': always(() => openDialog(hasProjects() ? <NewTaskDialog /> : <AddProjectDialog />)),
  'app.quickLaunch': inApp(() => desktop.showQuickLaunch()),
  'project.add': always(() => openDialog(<AddProjectDialog />)),
  'project.settings': given(focusedProject, openProjectSettings),
  'project.remove': given(focusedProject, removeProject),
  'app.demo': always(startDemo),
  'app.settings': always(() => openDialog(<SettingsDialog />)),
  'app.installCli': inApp(async () => toast(await desktop.installCli())),
  'app.checkForUpdates': inApp(async () => toast(await desktop.checkForUpdates())),
  'app.hosts': inApp(() => openDialog(<SettingsDialog page="Hosts" />)),
  'app.pair': inApp(() => openDialog(<SettingsDialog page="Devices" />)),
  'app.continueAll': () => (continuable(useEngine.getState()).length > 0 ? continueAll : undefined),
  'app.stopEverything': always(askToStopEverything),
  'app.keys': always(() => openDialog(<SettingsDialog key="keys" page="Keys" />)),
  'app.diagnostics': always(async () => {
    await copyDiagnostics()
    toast('Copied the diagnostics. They hold no prompts and no secrets.')
  }),
  'app.palette': always(() => openDialog(<Palette key="everything" />)),

  'terminal.copy': () =>
    given(
      () => (isReviewFocused() ? undefined : focusedPane()),
      (pane) => pane.copy(),
    )() ?? given(selectedText, copySelection)(),
  'terminal.paste': given(focusedPane, (pane) => pane.paste()),
  'terminal.find': () =>
    useWorkspace.getState().view === 'history'
      ? history.focusSearch
      : given(focusedPane, (pane) => pane.find())(),

  'view.sidebar': always(toggleSidebar),
  'view.processes': given(
    () => (useWorkspace.getState().view === 'task' ? taskWithFiles() : undefined),
    toggleProcesses,
  ),
  'view.timeline': given(
    () => (useWorkspace.getState().view === 'task' ? focusedTask() : undefined),
    toggleTimeline,
  ),
  'view.fontLarger': always(() => changeFontSize(1)),
  'view.fontSmaller': always(() => changeFontSize(-1)),
  'view.fontReset': always(() => saveSettings({ fontSize: null })),
  'view.theme': always(() =>
    saveSettings({ theme: useTheme.getState().theme === 'dark' ? 'light' : 'dark' }),
  ),
  'view.screenReader': always(toggleScreenReader),
  'view.reload': always(() => location.reload()),

  'go.needsYou': always(workspace.goToNextNeedingYou),
  'go.inbox': always(() => showNeedsYou()),
  'go.board': always(() => workspace.showView('board')),
  'go.grid': always(() => workspace.showView('grid')),
  'go.history': always(() => workspace.showView('history')),
  'go.usage': always(() => workspace.showView('usage')),
  'go.cleanUp': always(() => workspace.showView('clean-up')),
  'go.nextTask': always(() => goToTask(1)),
  'go.previousTask': always(() => goToTask(-1)),
  'go.nextTab': given(focusedSession, () => workspace.goToTab(1)),
  'go.previousTab': given(focusedSession, () => workspace.goToTab(-1)),
  'go.nextPane': given(focusedSession, goToNextPane),
  'go.nextRegion': always(() => goToRegion(1)),
  'go.previousRegion': always(() => goToRegion(-1)),

  'task.continue': given(taskThat(canContinue), continueTask),
  'task.run': given(taskWithFiles, toggleRun),
  'task.rename': given(focusedTask, tasks.renameTask),
  'task.pin': given(activeTask, tasks.togglePin),
  'task.grid': given(activeTask, ({ id }) => workspace.toggleInGrid(id)),
  'task.copyLink': given(focusedTask, ({ id, host }) => copyLink({ kind: 'task', id, host })),
  'task.setup': given(
    taskThat(({ worktree, archived }) => worktree && !archived),
    tasks.runSetup,
  ),
  'task.archive': given(activeTask, tasks.archiveTask),
  'task.restore': given(
    taskThat(({ archived }) => archived),
    tasks.restoreTask,
  ),
  'task.delete': given(focusedTask, tasks.deleteTask),

  'session.shell': newShell('center'),
  'session.splitRight': newShell('right'),
  'session.splitDown': newShell('bottom'),
  'session.beside': given(focusedSession, () => openDialog(<Palette key="beside" isChoosingNeighbour />)),
  'session.copyLink': given(focusedSession, ({ id, host }) => copyLink({ kind: 'session', id, host })),
  'session.history': given(sessionConversation, showConversation),
  'session.fork': given(focusedConversation, history.fork),
  'session.handOff': given(focusedConversation, history.handOff),
  'session.export': given(focusedConversation, history.exportMarkdown),
  'session.copyConversationLink': given(focusedConversation, ({ locator, host }) =>
    copyLink({ kind: 'transcript', ...locator, host }),
  ),
  'session.queue': given(sessionThat(isTerminalAgent), queuePrompt),
  'session.mode': given(sessionWith('switchMode'), switchMode),
  'session.compact': given(sessionWith('compact'), compactConversation),
  'session.clear': given(sessionWith('clear'), clearConversation),
  'session.interrupt': given(
    sessionThat(({ state }) => ['busy', 'waiting', 'unknown'].includes(state)),
    interrupt,
  ),
  'session.stop': given(
    sessionThat(({ state }) => state !== 'exited'),
    stopSession,
  ),
  'session.resume': () =>
    given(openedConversation, history.resume)() ??
    given(
      sessionThat(({ state, guest, role }) => !role && (state === 'exited' || guest?.exited)),
      resumeSession,
    )(),
  'session.close': given(focusedSession, closeTab),
}
