import type { ChatCommand } from '@shared/chat'
import { mentionOf } from '@shared/text'
import { search } from '@/ui/search'
import { useLoaded } from '@/ui/use-loaded'
import { mentionAt } from './mentions'

const MOST_FILES = 8
const MOST_COMMANDS = 100

/** Where a field's files and commands come from. `key` changes when their answers would. */
export interface Sources {
  key: string
  findFiles: (query: string) => Promise<string[]>
  listCommands?: () => Promise<ChatCommand[]>
}

export interface Suggestion extends Partial<Omit<ChatCommand, 'name'>> {
  name: string
  /** What takes the place of the typed word. */
  text: string
}

export interface Suggestions {
  kind: 'Files' | 'Commands'
  /** Where the typed word begins. */
  start: number
  /** Absent while they load. */
  all?: Suggestion[]
  error?: string
}

/** A name that fits comes before a description that does, and the very name first. */
export function commandsFor(commands: ChatCommand[], query: string): Suggestion[] {
  const named = search(commands, query, ({ name }) => name)
  const described = query.length > 2 ? search(commands, query, ({ description }) => description) : []
  return [...new Set([...named.filter(({ name }) => name === query), ...named, ...described])]
    .slice(0, MOST_COMMANDS)
    .map((command) => ({ ...command, name: `/${command.name}`, text: `/${command.name} ` }))
}

/** What could complete the word at the caret: a file after `@`, or a command after a `/` at the very start. */
export function useSuggestions(
  { key, findFiles, listCommands }: Sources,
  text: string,
  caret: number | undefined,
): { suggestions?: Suggestions; hint?: string } {
  const mention = caret === undefined ? undefined : mentionAt(text, caret)
  const files = useLoaded(mention ? `${key} @${mention.query}` : '', async () =>
    mention ? findFiles(mention.query) : [],
  )
  const mayBeCommand = listCommands !== undefined && text.startsWith('/')
  const commands = useLoaded(mayBeCommand ? key : '', async () => (mayBeCommand ? listCommands() : []))

  if (mention) {
    const all = files.value?.slice(0, MOST_FILES).map((path) => ({ name: path, text: mentionOf(path) }))
    return { suggestions: { kind: 'Files', start: mention.start, all, error: files.error } }
  }
  const query = mayBeCommand && caret ? /^\/([^\s/]*)$/.exec(text.slice(0, caret))?.[1] : undefined
  if (query === undefined)
    return { hint: commands.value?.find(({ name }) => text === `/${name} `)?.argumentHint }
  const all = commands.value && commandsFor(commands.value, query)
  return { suggestions: { kind: 'Commands', start: 0, all, error: commands.error } }
}
