import { parseChord, pressedChord } from './chords'
import type { Chord, KeyPress } from './chords'
import { COMMANDS, COMMAND_IDS } from './commands'
import type { CommandId } from './commands'
import { oneLine } from './text'

/** The `keys` setting, as the user wrote it. */
export type WrittenKeys = Record<string, unknown>

/** The chord that runs each command. No two have the same. */
export type Bindings = Partial<Record<CommandId, Chord>>

/** Settings files may still hold these. */
const EARLIER_IDS: [string, CommandId][] = [['github.push', 'task.push']]
const IDS = new Map([...COMMAND_IDS.map((id) => [id.toLowerCase(), id] as const), ...EARLIER_IDS])

export const commandNamed = (written: string): CommandId | undefined => IDS.get(written.toLowerCase())

export function defaultChord(id: CommandId, platform: string): Chord | undefined {
  const { key, instead } = COMMANDS[id]
  if (platform === 'darwin-browser') return instead?.[platform] ?? defaultChord(id, 'darwin')
  return instead?.[platform] ?? (key && `${platform === 'darwin' ? 'Meta' : 'Ctrl+Shift'}+${key}`)
}

/** What the user chose, where an empty chord unbinds. A bad entry costs only itself. */
export function readKeys(keys: WrittenKeys): { chosen: Map<CommandId, Chord>; problems: string[] } {
  const chosen = new Map<CommandId, Chord>()
  const problems: string[] = []
  for (const [name, value] of Object.entries(keys)) {
    const id = commandNamed(name)
    const chord = typeof value === 'string' ? value.trim() && parseChord(value) : undefined
    if (!id) problems.push(`keys.${oneLine(name, 60)}: no such command`)
    else if (chord !== undefined) chosen.set(id, chord)
    else
      problems.push(
        `keys.${id}: ${oneLine(JSON.stringify(value) ?? '', 60)} is not a chord. Write it like "Ctrl+Alt+J"`,
      )
  }
  return { chosen, problems }
}

/** A chosen chord beats a default, and of two that were chosen the later one wins. */
export function bindingsOf(keys: WrittenKeys, platform: string): Bindings {
  const { chosen } = readKeys(keys)
  const holders = new Map<Chord | undefined, CommandId>()
  for (const id of COMMAND_IDS) if (!chosen.has(id)) holders.set(defaultChord(id, platform), id)
  for (const [id, chord] of chosen) holders.set(chord, id)
  return Object.fromEntries([...holders].flatMap(([chord, id]) => (chord ? [[id, chord]] : [])))
}

export const holderOf = (chord: Chord | undefined, bindings: Bindings): CommandId | undefined =>
  chord ? COMMAND_IDS.find((id) => bindings[id] === chord) : undefined

export function commandForKey(press: KeyPress, bindings: Bindings): CommandId | undefined {
  const chord = pressedChord(press)
  // ⌘+ is typed as ⇧⌘=, and some layouts need Shift for their digits.
  return holderOf(chord, bindings) ?? holderOf(chord?.replace(/^Shift\+(Meta\+[=\d])$/, '$1'), bindings)
}
