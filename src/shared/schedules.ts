import { z } from 'zod'

export const scheduledRunSchema = z.object({
  scheduleId: z.string(),
  dueAt: z.number(),
  /** It changed nothing. This stays when it is restored, so that it is not archived again. */
  hasArchivedItself: z.boolean().optional(),
})
