import type { ReactElement } from 'react'
import type { EngineMode } from '@shared/remote-contract'
import { localHost } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import { Row, SavedText } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { ToggleSetting } from '@/shell/settings/setting-rows'
import { isMac } from '@/ui/desktop'
import { HandOver } from './HandOver'
import { useDesktopProblems } from './desktop-problems'

function keepRunningHelp(isOn: boolean, mode: EngineMode = 'app'): string {
  if (mode === 'app') return 'They move to an engine in the background, once they are idle.'
  if (mode !== 'on-demand')
    return 'This engine was started with "muster serve", and outlasts the app either way.'
  return isOn
    ? 'The engine is in the background now.'
    : 'The engine is in the background now. If the app started it, it stops at the next quit.'
}

export function DesktopPage(): ReactElement {
  const { tray, quickLaunchShortcut, startAtLogin, keepRunning } = useEngine(
    (state) => localHost(state).settingsFile.settings,
  )
  const life = useEngine((state) => localHost(state).life)
  const problems = useDesktopProblems(`${tray} ${startAtLogin} ${quickLaunchShortcut} ${keepRunning}`)
  return (
    <>
      <ToggleSetting
        name="keepRunning"
        label="Keep agents running when Muster quits"
        help={keepRunningHelp(keepRunning, life?.mode)}
        problem={problems?.keepRunning}
      />
      <HandOver host={LOCAL} />
      <ToggleSetting
        name="tray"
        label={isMac ? 'Menu bar icon' : 'Tray icon'}
        help={
          isMac
            ? 'Shows who is working and who needs you.'
            : 'Keeps agents running when the window is closed.'
        }
        problem={problems?.tray}
      />
      <Row
        label="Quick launch shortcut"
        help="Works from any program. Leave it empty for none."
        problem={problems?.quickLaunchShortcut}
      >
        <SavedText
          label="Quick launch shortcut"
          value={quickLaunchShortcut}
          placeholder="None"
          onSave={(text) => saveSettings({ quickLaunchShortcut: text })}
        />
      </Row>
      <ToggleSetting
        name="startAtLogin"
        label="Start at login"
        help="In the background, where there is a tray."
        problem={problems?.startAtLogin}
      />
      <ToggleSetting
        name="resumeOnStart"
        label="Resume at start"
        help="Agents and shells that were running come back."
      />
      <ToggleSetting name="keepAwake" label="Keep awake" help="No sleep while an agent is working." />
    </>
  )
}
