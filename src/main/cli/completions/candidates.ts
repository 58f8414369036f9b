import type { Command, Option } from 'commander'

export interface Candidate {
  value: string
  description?: string
}

/** The place that the cursor is at: an argument by its name, or an option by its long flag. */
export interface Slot {
  command: string
  name: string
  /** The arguments before it. */
  operands: string[]
}

/** What can follow `before`, by the commands' own definitions. Values that these do not list are left to the caller. */
export function whatFollows(program: Command, before: string[], word: string): Candidate[] | Slot {
  const help = program.createHelp()
  const commands = help.visibleCommands(program)
  const flagsOf = (command: Command): Candidate[] =>
    help
      .visibleOptions(command)
      .flatMap(({ long, description }) => (long ? { value: long, description } : []))
  const choices = (values: readonly string[]): Candidate[] => values.map((value) => ({ value }))

  const [name, ...rest] = before
  if (name === undefined && word.startsWith('-')) return flagsOf(program)
  if (name === undefined || (name === 'help' && rest.length === 0))
    return commands.map((command) => ({ value: command.name(), description: command.description() }))
  const command = commands.find((one) => one.name() === name)
  if (!command) return []

  const operands: string[] = []
  let awaitsValue: Option | undefined
  let takesFlags = true
  for (const given of rest) {
    if (awaitsValue) awaitsValue = undefined
    else if (!takesFlags || !/^-./.test(given)) operands.push(given)
    else if (given === '--') takesFlags = false
    else
      awaitsValue = command.options.find(
        ({ long, short, required }) => required && [long, short].includes(given),
      )
  }

  if (!awaitsValue && takesFlags && word.startsWith('-')) return flagsOf(command)
  const last = command.registeredArguments.at(-1)
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined)
  const listed = (awaitsValue ?? argument)?.argChoices
  if (listed) return choices(listed)
  const slot = awaitsValue?.long ?? argument?.name()
  return slot ? { command: name, name: slot, operands } : []
}
