import { bindingsOf } from '@shared/bindings'
import type { Bindings, WrittenKeys } from '@shared/bindings'
import { chordLabel } from '@shared/chords'
import type { Chord } from '@shared/chords'
import { LOCAL, useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { useShortcuts } from '@/ui/Shortcut'
import { desktop, keyPlatform } from '@/ui/desktop'

const NONE: WrittenKeys = {}
const known = new WeakMap<WrittenKeys, Bindings>()

export function currentBindings({ hosts }: EngineState = useEngine.getState()): Bindings {
  const keys = hosts[LOCAL]?.settingsFile.settings.keys ?? NONE
  const bindings = known.get(keys) ?? bindingsOf(keys, keyPlatform)
  known.set(keys, bindings)
  return bindings
}

export const labelOf = (chord: Chord): string => chordLabel(chord, desktop.platform)

export function followBindings(): void {
  let shown: Bindings | undefined
  useEngine.subscribe((state) => {
    const bindings = currentBindings(state)
    if (bindings === shown) return
    shown = bindings
    const labels = Object.entries(bindings).flatMap(([id, chord]) => (chord ? [[id, labelOf(chord)]] : []))
    useShortcuts.setState(Object.fromEntries(labels), true)
  })
}
