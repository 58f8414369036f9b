import { z } from 'zod'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'

export const proposedTasks = z
  .array(
    z.object({
      title: z.string().describe('A few words, which also become the subject of its commit'),
      prompt: z
        .string()
        .min(1)
        .describe('All that the agent needs to know. It does not see your conversation.'),
      key: z.string().optional().describe('A name by which other tasks of this plan can wait for it'),
      after: z
        .array(z.union([z.string(), z.int()]))
        .optional()
        .describe(
          'The tasks that must land before it starts: their keys, or their positions, counted from 1',
        ),
    }),
  )
  .min(1)
  .max(LIMITS.proposedTasks)

/** A key wins over a position that is written as text. */
export function asPlanned(tasks: z.infer<typeof proposedTasks>): Params<'agents.propose'>['tasks'] {
  const keys = tasks.map(({ key }) => key)
  const twice = keys.find((key, index) => key && keys.indexOf(key) !== index)
  if (twice) throw new MusterError('invalid', `Two tasks have the key "${twice}".`)
  return tasks.map(({ title, prompt, after = [] }) => ({
    title,
    prompt,
    afterItems: after.map((other) => {
      const place =
        typeof other === 'string' && keys.includes(other) ? keys.indexOf(other) : Number(other) - 1
      if (tasks[place]) return place
      throw new MusterError(
        'not_found',
        `"${title}" waits for ${JSON.stringify(other)}, which is neither a key of this plan nor a position from 1 to ${tasks.length}.`,
      )
    }),
  }))
}
