import { z } from 'zod'

export const scheduledRunSchema = z.object({ scheduleId: z.string(), dueAt: z.number() })
