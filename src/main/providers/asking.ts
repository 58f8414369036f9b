import type { AgentRequest, RequestOption } from '@shared/requests'

export type Question = Omit<AgentRequest, 'id' | 'sessionId' | 'createdAt' | 'isCut' | 'kind'> & {
  kind: 'approval' | 'question'
  /** The agent's id for the tool call. */
  toolId?: string
}

export interface Answer {
  option: RequestOption
  /** The further options of a multiple choice. */
  more: RequestOption[]
  text?: string
}

/** Puts a question to the user. It resolves to nothing once `signal` aborts or the question is otherwise withdrawn. */
export type Ask = (question: Question, signal?: AbortSignal) => Promise<Answer | undefined>

export const ALLOW: RequestOption = { id: 'allow', label: 'Allow', effect: 'allow' }
export const ALLOW_FOR_SESSION: RequestOption = {
  id: 'allow-session',
  label: 'Allow for this session',
  effect: 'allow',
}
/** `what` is the rule that the agent will store. */
export const allowAlways = (what: string, index = 0): RequestOption => ({
  id: index === 0 ? 'allow-always' : `allow-always-${index + 1}`,
  label: 'Always allow',
  description: what,
  effect: 'allow',
})
export const PLAN_QUESTION = 'Go ahead with this plan?'
export const GO_AHEAD: RequestOption = { ...ALLOW, label: 'Go ahead' }
export const KEEP_PLANNING: RequestOption = {
  id: 'deny',
  label: 'Keep planning',
  effect: 'deny',
  text: 'optional',
}
export const DENY: RequestOption = { id: 'deny', label: 'Deny', effect: 'deny' }
const OWN_ANSWER: RequestOption = {
  id: 'other',
  label: 'Something else',
  effect: 'answer',
  text: 'required',
}
const SKIP: RequestOption = { id: 'skip', label: 'Skip', effect: 'deny' }

export interface Choice {
  question: string
  options?: { label: string; description?: string | null }[] | null
  isMultiple?: boolean
  isSecret?: boolean
}

/** Asks each question in turn, and gives the words of each answer. One that is skipped or withdrawn ends it all. */
export async function askEach(
  ask: Ask,
  choices: Choice[],
  signal?: AbortSignal,
): Promise<string[][] | 'skipped' | undefined> {
  const answers: string[][] = []
  for (const { question, options, isMultiple, isSecret } of choices) {
    const offered = (options ?? []).map(({ label, description }, index): RequestOption => ({
      id: String(index + 1),
      label,
      description: description || undefined,
      effect: 'answer',
    }))
    const own = offered.length > 0 ? OWN_ANSWER : { ...OWN_ANSWER, label: 'Answer' }
    const answer = await ask(
      { kind: 'question', title: question, options: [...offered, own, SKIP], isMultiple, isSecret },
      signal,
    )
    if (!answer) return undefined
    if (answer.option.effect === 'deny') return 'skipped'
    answers.push(
      [answer.option, ...answer.more].map(({ id, label }) => (id === own.id ? (answer.text ?? '') : label)),
    )
  }
  return answers
}
