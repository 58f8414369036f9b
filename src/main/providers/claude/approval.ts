import { readFile, stat } from 'node:fs/promises'
import { z } from 'zod'
import type { Action } from '@shared/chat'
import { LIMITS } from '@shared/limits'
import type { RequestOption } from '@shared/requests'
import { actionOf, diffOf, maybe, maybeText } from '../actions'
import {
  ALLOW,
  ALLOW_FOR_SESSION,
  DENY,
  GO_AHEAD,
  KEEP_PLANNING,
  PLAN_QUESTION,
  allowAlways,
  askEach,
} from '../asking'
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

const updateSchema = z.looseObject({
  type: z.string(),
  mode: maybeText,
  destination: maybeText,
  rules: maybe(z.array(z.looseObject({ toolName: z.string(), ruleContent: maybeText }))),
})
type Update = z.infer<typeof updateSchema>

/** Its permission hook and its `can_use_tool` call ask in the same terms, and take the same answer. */
export const toolRequestSchema = z.object({
  tool_name: z.string(),
  tool_use_id: maybeText,
  input: z.unknown().optional(),
  tool_input: z.unknown().optional(),
  permission_suggestions: maybe(z.array(updateSchema)),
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
  | { behavior: 'allow'; updatedInput?: unknown; updatedPermissions?: Update[] }
  | { behavior: 'deny'; message: string }

/** An answer that allows more than this one call. */
interface Grant {
  option: RequestOption
  updates: Update[]
}

const ACCEPT_EDITS: Grant = {
  option: { id: 'allow-edits', label: 'Allow all edits in this session', effect: 'allow' },
  updates: [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }],
}

/** Each grants only what it names. A further folder, which Claude Code also suggests, would allow far more. */
function grantsFor(request: z.infer<typeof toolRequestSchema>, keepsRules: boolean): Grant[] {
  const { permission_suggestions: suggestions = [], suppress_always_allow_rule: isOneOff } = request
  if (isOneOff) return []
  const additions = suggestions.filter(({ type }) => type === 'addRules')
  const named = additions
    .flatMap(({ rules = [] }) => rules)
    .map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName))
    .join(', ')
  const at = (destination: string): Update[] => additions.map((update) => ({ ...update, destination }))
  const isEdit = /^(Edit|Write|NotebookEdit)$/.test(request.tool_name)
  const mayLast = keepsRules && additions.every(({ destination }) => destination !== 'session')
  return [
    ...(named ? [{ option: { ...ALLOW_FOR_SESSION, description: named }, updates: at('session') }] : []),
    ...(named && mayLast
      ? [{ option: allowAlways(`${named}, in this project`), updates: at('localSettings') }]
      : []),
    ...(isEdit && suggestions.some(({ mode }) => mode === 'acceptEdits') ? [ACCEPT_EDITS] : []),
  ]
}

export async function decide(
  request: z.infer<typeof toolRequestSchema>,
  ask: Ask,
  signal: AbortSignal,
  keepsRules = true,
): Promise<Decision | undefined> {
  const name = request.tool_name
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

  const isPlan = name === 'ExitPlanMode'
  const grants = isPlan
    ? [{ ...ACCEPT_EDITS, option: { ...ACCEPT_EDITS.option, label: 'Go ahead, and accept edits' } }]
    : grantsFor(request, keepsRules)
  const reason = request.decision_reason ?? (request.blocked_path && `It touches ${request.blocked_path}.`)
  const subject = isPlan
    ? { title: PLAN_QUESTION, text: plan }
    : { ...(await effectOf(name, input)), text: reason }
  const options = [
    isPlan ? GO_AHEAD : ALLOW,
    ...grants.map(({ option }) => option),
    isPlan ? KEEP_PLANNING : { ...DENY, text: 'optional' as const },
  ]
  const answer = await ask({ kind: 'approval', toolId: request.tool_use_id, ...subject, options }, signal)
  if (!answer) return undefined
  if (answer.option.effect === 'deny')
    return { behavior: 'deny', message: answer.text || 'The user denied this.' }
  return {
    behavior: 'allow',
    updatedInput: input,
    updatedPermissions: grants.find(({ option }) => option.id === answer.option.id)?.updates,
  }
}
