import { z } from 'zod'
import { methods } from '@shared/contract'
import type { Method, Params, Result } from '@shared/contract'
import { MusterError, detailsOf, messageOf } from '@shared/errors'
import { describeIssue } from '../../store/config-file'

export const PARSE_ERROR = -32700
export const INVALID_REQUEST = -32600
const METHOD_NOT_FOUND = -32601
const INVALID_PARAMS = -32602
const REFUSED = -32000

export type RequestId = string | number | null

export type Handlers<Context> = {
  [Name in Method]: (params: Params<Name>, context: Context) => Result<Name> | Promise<Result<Name>>
}

const idSchema = z.union([z.string().max(1000), z.number(), z.null()])
const requestSchema = z.object({
  jsonrpc: z.literal('2.0').optional(),
  id: idSchema.optional(),
  method: z.string().max(200),
  params: z.unknown().optional(),
})

export function errorResponse(id: RequestId, error: unknown, code = REFUSED): object {
  const kind = error instanceof MusterError ? error.kind : 'failed'
  return {
    jsonrpc: '2.0',
    id,
    error: { code, message: messageOf(error), data: { kind, ...detailsOf(error) } },
  }
}

export type Call = { id: RequestId | undefined } & (
  | { method: Method; params: Params<Method> }
  | { refusal: object }
)

/** Validates one message against the contract. Without an id it is a notification, which gets no answer. */
export function parseCall(message: unknown): Call {
  const request = requestSchema.safeParse(message)
  if (!request.success) {
    const id = z.object({ id: idSchema }).safeParse(message).data?.id ?? null
    const error = new MusterError(
      'invalid',
      `That is not a JSON-RPC 2.0 request (${describeIssue(request.error)}).`,
    )
    return { id, refusal: errorResponse(id, error, INVALID_REQUEST) }
  }
  const { id, method: name, params } = request.data
  if (!Object.hasOwn(methods, name)) {
    return {
      id,
      refusal: errorResponse(
        id ?? null,
        new MusterError('unsupported', `There is no method "${name}".`),
        METHOD_NOT_FOUND,
      ),
    }
  }
  const method = name as Method
  const parsed = methods[method].params.safeParse(params ?? {})
  if (parsed.success) return { id, method, params: parsed.data }

  const [issue] = parsed.error.issues
  const kind = issue?.code === 'too_big' && issue.origin !== 'number' ? 'too_large' : 'invalid'
  const error = new MusterError(kind, `Bad parameters for ${method}: ${describeIssue(parsed.error)}.`)
  return { id, refusal: errorResponse(id ?? null, error, INVALID_PARAMS) }
}

/** The same handlers, each of which first waits until what a killed engine left half done has been settled. */
export function afterRecovery<Some extends Record<string, (...args: never[]) => unknown>>(
  recovered: Promise<void>,
  handlers: Some,
): Some {
  const waiting = Object.entries(handlers).map(([name, handle]) => [
    name,
    (...args: never[]) => recovered.then(() => handle(...args)),
  ])
  return Object.fromEntries(waiting) as Some
}
