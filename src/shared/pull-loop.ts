import { z } from 'zod'

export const pullLoopSchema = z.object({
  /** It is merged once it is green. */
  merges: z.boolean(),
})
