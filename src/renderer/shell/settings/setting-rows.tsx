import type { ReactElement } from 'react'
import type { Settings } from '@shared/settings'
import { useSetting } from '@/engine/selectors'
import { Row, SavedText, Toggle } from './fields'
import { saveSettings } from './save'

type KeysOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings]

interface TextSettingProps {
  name: KeysOf<string | number>
  label: string
  help?: string
  placeholder?: string
}

export function TextSetting({ name, label, help, placeholder }: TextSettingProps): ReactElement {
  const value = useSetting(name)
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
