import { commandNamed, defaultChord, holderOf } from '@shared/bindings'
import type { Chord } from '@shared/chords'
import type { CommandId } from '@shared/commands'
import { localHost } from '@/engine/selectors'
import { currentBindings } from '@/shell/commands/bindings'
import { saveSettings } from '@/shell/settings/save'
import { keyPlatform } from '@/ui/desktop'

/** Gives a command this chord, or none, and takes the chord from the command that had it. */
export function rebind(id: CommandId, chord: Chord | undefined): Promise<void> {
  const holder = holderOf(chord, currentBindings())
  const changes = new Map([[holder ?? id, undefined as Chord | undefined]]).set(id, chord)
  const untouched = Object.entries(localHost().settingsFile.settings.keys).filter(([name]) =>
    [id, holder ?? id].every((changed) => changed !== commandNamed(name)),
  )
  const changed = [...changes].flatMap(([command, next]): [CommandId, Chord][] =>
    next === defaultChord(command, keyPlatform) ? [] : [[command, next ?? '']],
  )
  return saveSettings({ keys: Object.fromEntries([...untouched, ...changed]) })
}
