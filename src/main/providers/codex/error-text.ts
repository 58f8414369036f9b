import { z } from 'zod'

const bodySchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
])

/** Codex passes on the whole body of a request that was refused. This is the sentence in it. */
export function errorText(message: string): string {
  try {
    return bodySchema.parse(JSON.parse(message)) || message
  } catch {
    return message
  }
}

export const errorSchema = z.object({ message: z.string().transform(errorText) })
