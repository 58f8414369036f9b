import { z } from 'zod'
import type { ChatCommand } from '@shared/chat'
import { maybeText } from '../actions'

/** Its own interface runs these. The app server would hand them to the model as text. */
export const BUILT_IN: ChatCommand[] = [
  { name: 'clear', description: 'Start a new conversation' },
  { name: 'compact', description: 'Summarise the conversation to free its context' },
  { name: 'new', description: 'Start a new conversation' },
  {
    name: 'plan',
    description: 'Plan first, and change nothing until you approve',
    argumentHint: '[request]',
  },
  { name: 'review', description: 'Review the uncommitted changes', argumentHint: '[instructions]' },
]

const skillSchema = z.object({
  name: z.string(),
  description: z.string(),
  shortDescription: maybeText,
  path: z.string(),
  enabled: z.boolean(),
})
export type Skill = z.infer<typeof skillSchema>

export const skillListSchema = z
  .object({ data: z.array(z.object({ skills: z.array(skillSchema) })) })
  .transform(({ data }) =>
    data
      .flatMap(({ skills }) => skills)
      .filter(({ name, enabled }) => enabled && !BUILT_IN.some((command) => command.name === name)),
  )

export const commandsWith = (skills: Skill[]): ChatCommand[] => [
  ...BUILT_IN,
  ...skills.map(({ name, description, shortDescription }) => ({
    name,
    description: shortDescription ?? description,
  })),
]
