import { z } from 'zod'
import { messageOf } from '@shared/errors'
import { maybeText } from '../actions'

const AUTH_REQUIRED = -32000
const RESOURCE_NOT_FOUND = -32002

const detailsSchema = z.object({ data: z.object({ details: maybeText, message: maybeText }) })
const codeOf = (error: unknown): number | undefined =>
  z.object({ code: z.number() }).safeParse(error).data?.code

export const isSignedOut = (error: unknown): boolean => codeOf(error) === AUTH_REQUIRED
export const isNotFound = (error: unknown): boolean => codeOf(error) === RESOURCE_NOT_FOUND

/** An agent's "Internal error" keeps its reason in its data. */
export function explain(error: unknown): string {
  const { details, message } = detailsSchema.safeParse(error).data?.data ?? {}
  return [messageOf(error), details ?? message].filter(Boolean).join(': ')
}

export const explained = (error: unknown): Promise<never> => Promise.reject(new Error(explain(error)))
