import { z } from 'zod'
import { IMAGE_TYPES } from './choices'
import { LIMITS } from './limits'

/** Text that can become an argument, a path or an environment value. */
export const text = (length: number): z.ZodString =>
  z
    .string()
    .max(length)
    .refine((value) => !value.includes('\0'), 'must not contain a NUL character')

/** A pattern with groups would overflow the stack on megabytes. */
const isBase64 = (value: string): boolean =>
  value.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(value.replace(/==?$/, ''))

export const id = z.string().min(1).max(200)
export const path = text(LIMITS.pathLength).min(1)
export const argumentList = z.array(text(LIMITS.promptBytes)).max(500)
/** A value that is passed to another program, which must not take it for an option. */
export const operand = text(500)
  .min(1)
  .refine((value) => !value.startsWith('-'), 'must not start with "-"')
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array)
/** Bytes as they arrive: base64 on text transports. */
export const wireBytes = z.union([bytes, z.string().refine(isBase64)], 'expected bytes, as base64')
export const images = z
  .array(z.object({ mimeType: z.enum(IMAGE_TYPES), data: wireBytes }))
  .max(LIMITS.promptImages)
