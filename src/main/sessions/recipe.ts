import { z } from 'zod'

/** What a resume repeats. It can hold private text, so it stays out of the session that clients see. */
export const recipeSchema = z.object({
  program: z.string().optional(),
  args: z.array(z.string()),
  /** A first prompt, until the agent has taken it. */
  prompt: z.string().optional(),
  /** The files of its images. */
  images: z.array(z.string()).optional(),
  job: z.string().optional(),
  fork: z.string().optional(),
  /** The agent's folder, where that is not its usual one. */
  home: z.string().optional(),
  /** The agent that was running by hand in this shell when Muster ended. */
  guest: z.object({ provider: z.string(), name: z.string() }).optional(),
})
export type Recipe = z.infer<typeof recipeSchema>
