import type { Settings } from '@shared/settings'
import { engineOf } from '@/engine/connection'
import { localHost } from '@/engine/selectors'
import { LOCAL, updateHost } from '@/engine/store'
import { toast } from '@/ui/overlays'

const FONT_SIZES = { min: 8, max: 32 }

/** `null` returns a setting to its default. */
export async function saveSettings(
  values: {
    [Key in keyof Settings]?: Settings[Key] | null
  },
  host = LOCAL,
): Promise<void> {
  updateHost(host, { settingsFile: await engineOf({ host }).call('settings.update', { values }) })
}

export async function toggleScreenReader(): Promise<void> {
  const screenReader = !localHost().settingsFile.settings.screenReader
  await saveSettings({ screenReader })
  toast(`Screen reader mode is ${screenReader ? 'on' : 'off'}.`)
}

export function changeFontSize(step: number): Promise<void> {
  const { fontSize } = localHost().settingsFile.settings
  return saveSettings({ fontSize: Math.min(FONT_SIZES.max, Math.max(FONT_SIZES.min, fontSize + step)) })
}
