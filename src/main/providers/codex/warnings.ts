import { z } from 'zod'
import { maybeText } from '../actions'

const paramsSchema = z.object({
  message: maybeText,
  summary: maybeText,
  details: maybeText,
  fromModel: maybeText,
  toModel: maybeText,
})

/** What a notification warns the user of, if that is its purpose. */
export function warningIn(method: string, params: unknown): string | undefined {
  if (!['warning', 'guardianWarning', 'configWarning', 'model/rerouted'].includes(method)) return undefined
  const { message, summary, details, fromModel, toModel } = paramsSchema.parse(params)
  return toModel
    ? `${toModel} answers in place of ${fromModel}.`
    : [message, summary, details].filter(Boolean).join('\n')
}
