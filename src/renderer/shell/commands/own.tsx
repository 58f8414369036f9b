import { desktop, drawsMenu } from '@/ui/desktop'
import { openDialog, toast } from '@/ui/overlays'
import { copySelection, selectedText } from '@/ui/selection'
import { copyDiagnostics } from '../diagnostics'
import type { Commands } from '../feature'
import { panes } from '../layout/pane-controls'
import type { PaneControls } from '../layout/pane-controls'
import { closeTab, goToNextPane, goToTab } from '../navigation'
import { Palette } from '../palette/Palette'
import { isPanelFocused, toggleSidebar } from '../panels/store'
import { SettingsDialog } from '../settings/SettingsDialog'
import { changeFontSize, saveSettings, toggleScreenReader } from '../settings/save'
import { focusedTab } from '../store'
import { useTheme } from '../theme'
import { toggleAppMenu } from '../windows/app-menu-store'
import { goToRegion } from './regions'
import { always, given, inApp } from './resolvers'

const focusedPane = (): PaneControls | undefined => panes.get(focusedTab()?.id ?? '')

export const SHELL_COMMANDS = {
  'app.settings': always(() => openDialog(<SettingsDialog />)),
  'app.installCli': inApp(async () => toast(await desktop.installCli())),
  'app.checkForUpdates': inApp(async () => toast(await desktop.checkForUpdates())),
  'app.diagnostics': always(async () => {
    await copyDiagnostics()
    toast('Copied the diagnostics. They hold no prompts and no secrets.')
  }),
  'app.palette': always(() => openDialog(<Palette key="everything" />)),

  'terminal.copy': () =>
    given(
      () => (isPanelFocused() ? undefined : focusedPane()),
      (pane) => pane.copy(),
    )() ?? given(selectedText, copySelection)(),
  'terminal.paste': given(focusedPane, (pane) => pane.paste()),
  'terminal.find': given(focusedPane, (pane) => pane.find()),

  'view.sidebar': always(toggleSidebar),
  'view.fontLarger': always(() => changeFontSize(1)),
  'view.fontSmaller': always(() => changeFontSize(-1)),
  'view.fontReset': always(() => saveSettings({ fontSize: null })),
  'view.theme': always(() =>
    saveSettings({ theme: useTheme.getState().theme === 'dark' ? 'light' : 'dark' }),
  ),
  'view.screenReader': always(toggleScreenReader),
  'view.reload': always(() => location.reload()),
  'window.menu': () => (drawsMenu ? toggleAppMenu : undefined),

  'go.nextTab': given(focusedTab, () => goToTab(1)),
  'go.previousTab': given(focusedTab, () => goToTab(-1)),
  'go.nextPane': given(focusedTab, goToNextPane),
  'go.nextRegion': always(() => goToRegion(1)),
  'go.previousRegion': always(() => goToRegion(-1)),
  'session.close': given(focusedTab, closeTab),
} satisfies Commands
