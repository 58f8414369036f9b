import { z } from 'zod'
import { id } from './fields'
import { LIMITS } from './limits'

export function method<Params extends z.ZodRawShape, Result extends z.ZodRawShape>(
  params: Params,
  result: Result,
): { params: z.ZodObject<Params>; result: z.ZodObject<Result> } {
  return { params: z.object(params), result: z.object(result) }
}

/** For a call that creates or sends: a repeat returns the first result. */
export const once = { requestId: id.optional() }

export const page = {
  cursor: z
    .string()
    .regex(/^\d{1,15}$/)
    .optional(),
  limit: z.int().min(1).max(LIMITS.pageSize).optional(),
}
export const nextPage = { nextCursor: z.string().optional() }
