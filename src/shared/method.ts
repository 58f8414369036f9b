import { z } from 'zod'
import { id } from './fields'

export function method<Params extends z.ZodRawShape, Result extends z.ZodRawShape>(
  params: Params,
  result: Result,
): { params: z.ZodObject<Params>; result: z.ZodObject<Result> } {
  return { params: z.object(params), result: z.object(result) }
}

/** For a call that creates or sends: a repeat returns the first result. */
export const once = { requestId: id.optional() }
