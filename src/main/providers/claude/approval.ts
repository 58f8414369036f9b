import { z } from 'zod'
import { actionOf, maybe, maybeText } from '../actions'
import { ALLOW, ALLOW_FOR_SESSION, DENY, askEach } from '../asking'
import type { Ask } from '../asking'

const inputSchema = z.looseObject({
  plan: maybeText,
  questions: maybe(
    z.array(
      z.looseObject({
        question: z.string(),
        options: z.array(z.looseObject({ label: z.string(), description: maybeText })),
        multiSelect: maybe(z.boolean()),
      }),
    ),
  ),
})

/** Its permission hook and its `can_use_tool` call ask in the same terms, and take the same answer. */
export const toolRequestSchema = z.object({
  tool_name: z.string(),
  tool_use_id: maybeText,
  input: z.unknown().optional(),
  tool_input: z.unknown().optional(),
  permission_suggestions: maybe(z.array(z.looseObject({ type: z.string() }))),
})

export type Decision =
  | { behavior: 'allow'; updatedInput?: unknown; updatedPermissions?: object[] }
  | { behavior: 'deny'; message: string }

export async function decide(
  request: z.infer<typeof toolRequestSchema>,
  ask: Ask,
  signal: AbortSignal,
): Promise<Decision | undefined> {
  const { tool_name: name, permission_suggestions: suggestions = [] } = request
  const input = request.input ?? request.tool_input
  const { plan, questions } = inputSchema.safeParse(input).data ?? {}

  if (name === 'AskUserQuestion' && questions) {
    const choices = questions.map(({ multiSelect, ...choice }) => ({ ...choice, isMultiple: multiSelect }))
    const answers = await askEach(ask, choices, signal)
    if (!answers) return undefined
    if (answers === 'skipped') return { behavior: 'deny', message: 'The user chose not to answer.' }
    const byQuestion = questions.map(({ question }, index) => [question, answers[index]?.join(', ')])
    return {
      behavior: 'allow',
      updatedInput: { ...(input as object), answers: Object.fromEntries(byQuestion) },
    }
  }

  // Only rules, and only for the session: a change of mode or folder would allow far more than was shown.
  const rules = suggestions
    .filter(({ type }) => type === 'addRules')
    .map((rule) => ({ ...rule, destination: 'session' }))
  const subject =
    name === 'ExitPlanMode' ? { title: 'Go ahead with this plan?', text: plan } : actionOf(name, input)
  const options = [
    ALLOW,
    ...(rules.length > 0 ? [ALLOW_FOR_SESSION] : []),
    { ...DENY, text: 'optional' as const },
  ]
  const answer = await ask({ kind: 'approval', toolId: request.tool_use_id, ...subject, options }, signal)
  if (!answer) return undefined
  if (answer.option.effect === 'deny')
    return { behavior: 'deny', message: answer.text || 'The user denied this.' }
  return {
    behavior: 'allow',
    updatedInput: input,
    ...(answer.option.id === ALLOW_FOR_SESSION.id && { updatedPermissions: rules }),
  }
}
