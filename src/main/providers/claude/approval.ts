import { readFile, stat } from 'node:fs/promises'
import { z } from 'zod'
import type { Action } from '@shared/chat'
import { LIMITS } from '@shared/limits'
import { actionOf, diffOf, maybe, maybeText } from '../actions'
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
  decision_reason: maybeText,
  blocked_path: maybeText,
  suppress_always_allow_rule: maybe(z.boolean()),
})
const writeSchema = z.object({ file_path: z.string(), content: z.string() })

/** A request to write a file has only the new content, and says nothing of what that replaces. */
async function effectOf(name: string, input: unknown): Promise<Action> {
  const write = name === 'Write' && writeSchema.safeParse(input).data
  const stats = write && (await stat(write.file_path).catch(() => undefined))
  if (!write || !stats) return actionOf(name, input)
  const { file_path: path, content } = write
  const isReadable = stats.isFile() && stats.size <= LIMITS.messageBytes
  const before = isReadable ? await readFile(path, 'utf8').catch(() => undefined) : undefined
  return {
    title: `Overwrite ${path}${before === undefined ? ', whose content cannot be shown' : ''}`,
    diffs: [diffOf(path, before ?? '', content)],
  }
}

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
    .filter(({ type }) => type === 'addRules' && !request.suppress_always_allow_rule)
    .map((rule) => ({ ...rule, destination: 'session' }))
  const reason = request.decision_reason ?? (request.blocked_path && `It touches ${request.blocked_path}.`)
  const subject =
    name === 'ExitPlanMode'
      ? { title: 'Go ahead with this plan?', text: plan }
      : { ...(await effectOf(name, input)), text: reason }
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
