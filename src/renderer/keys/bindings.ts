import { bindingsOf } from '@shared/bindings'
import type { Bindings, WrittenKeys } from '@shared/bindings'
import { chordLabel } from '@shared/chords'
import type { Chord } from '@shared/chords'
import type { CommandId } from '@shared/commands'
import { desktop, keyPlatform } from '../desktop'
import { LOCAL, useEngine } from '../engine/store'
import type { EngineState } from '../engine/store'

const NONE: WrittenKeys = {}
const known = new WeakMap<WrittenKeys, Bindings>()

export function currentBindings({ hosts }: EngineState = useEngine.getState()): Bindings {
  const keys = hosts[LOCAL]?.settingsFile.settings.keys ?? NONE
  const bindings = known.get(keys) ?? bindingsOf(keys, keyPlatform)
  known.set(keys, bindings)
  return bindings
}

export const labelOf = (chord: Chord): string => chordLabel(chord, desktop.platform)

/** How a command's keys are written, if it has any. */
export function useShortcut(command: CommandId): string | undefined {
  const chord = useEngine((state) => currentBindings(state)[command])
  return chord && labelOf(chord)
}
