import type { ReactElement } from 'react'
import type { Settings } from '@shared/settings'
import { localHost, useSetting } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { Segmented } from '../ui/Segmented'
import { attempt } from '../ui/overlays'
import { saveSettings } from './actions'
import { Row, SavedText, Toggle } from './fields'

type KeysOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings]

interface TextSettingProps {
  name: KeysOf<string | number>
  label: string
  help?: string
  placeholder?: string
}

export function TextSetting({ name, label, help, placeholder }: TextSettingProps): ReactElement {
  const value = useEngine((state) => localHost(state).settingsFile.settings[name])
  const isNumber = typeof value === 'number'
  const parse = (text: string): string | number =>
    isNumber && Number.isFinite(Number(text)) ? Number(text) : text
  return (
    <Row label={label} help={help}>
      <SavedText
        label={label}
        value={String(value)}
        placeholder={placeholder}
        className={isNumber ? 'w-24 text-right tabular-nums' : ''}
        onSave={(text) => saveSettings({ [name]: text ? parse(text) : null })}
      />
    </Row>
  )
}

interface ToggleSettingProps {
  name: KeysOf<boolean>
  label: string
  help: string
  problem?: string
}

export function ToggleSetting({ name, ...row }: ToggleSettingProps): ReactElement {
  const isOn = useSetting(name)
  return (
    <Row {...row}>
      <Toggle label={row.label} isOn={isOn} onSave={(next) => saveSettings({ [name]: next })} />
    </Row>
  )
}

export function GeneralPage(): ReactElement {
  const theme = useSetting('theme')
  return (
    <>
      <Row label="Theme">
        <Segmented
          label="Theme"
          choices={{ system: 'System', light: 'Light', dark: 'Dark' }}
          value={theme}
          onChange={(next) => attempt(() => saveSettings({ theme: next }))}
        />
      </Row>
      <ToggleSetting
        name="notifications"
        label="Notifications"
        help="When a session out of view needs you, finishes or fails."
      />
      <TextSetting name="fontSize" label="Terminal text size" help="Chats follow it too." />
      <TextSetting name="fontFamily" label="Terminal font" placeholder="JetBrains Mono" />
      <TextSetting name="scrollback" label="Scrollback" help="Lines kept for each new terminal." />
      <ToggleSetting name="gpu" label="Draw with the GPU" help="Uses WebGL where it is available." />
      <ToggleSetting
        name="screenReader"
        label="Screen reader mode"
        help="Lets a screen reader read terminals, which slows heavy output."
      />
      <TextSetting name="shell" label="Shell" placeholder="Your login shell" />
      <TextSetting name="worktreeRoot" label="Worktree folder" help="New tasks get a folder in here." />
      <TextSetting name="branchPrefix" label="Branch prefix" />
      <TextSetting
        name="archiveIgnoredMb"
        label="Ignored files in an archive"
        help="Megabytes kept for each task, smallest first."
      />
    </>
  )
}
