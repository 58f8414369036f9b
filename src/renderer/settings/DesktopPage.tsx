import type { ReactElement } from 'react'
import { desktop, isMac } from '../desktop'
import { localHost } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { useLoaded } from '../ui/use-loaded'
import { ToggleSetting } from './GeneralPage'
import { saveSettings } from './actions'
import { Row, SavedText } from './fields'

export function DesktopPage(): ReactElement {
  const { tray, quickLaunchShortcut, startAtLogin } = useEngine(
    (state) => localHost(state).settingsFile.settings,
  )
  const problems = useLoaded(`${tray} ${startAtLogin} ${quickLaunchShortcut}`, () =>
    desktop.desktopProblems(),
  ).value
  return (
    <>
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
