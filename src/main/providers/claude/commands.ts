import { z } from 'zod'
import type { ChatCommand } from '@shared/chat'
import { maybe, maybeText } from '../actions'

export const commandsSchema = z.array(
  z.object({
    name: z.string(),
    description: maybeText,
    argumentHint: maybeText,
    aliases: maybe(z.array(z.string())),
  }),
)
export type ClaudeCommands = z.infer<typeof commandsSchema>

/** Those that begin with two underscores are for its own use. */
export const listedCommands = (commands: ClaudeCommands): ChatCommand[] =>
  commands
    .filter(({ name }) => !name.startsWith('__'))
    .map(({ name, description = '', argumentHint }) => ({
      name,
      description,
      argumentHint: argumentHint || undefined,
    }))
