import { z } from 'zod'
import type { Action } from '@shared/chat'
import type { RequestOption } from '@shared/requests'
import { maybe, maybeText } from '../actions'
import { ALLOW, ALLOW_FOR_SESSION, DENY, allowAlways, askEach } from '../asking'
import type { Ask } from '../asking'

const optionsSchema = z.array(z.object({ label: z.string(), description: maybeText }))
const paramsSchema = z.object({
  itemId: maybeText,
  reason: maybeText,
  command: maybeText,
  grantRoot: maybeText,
  availableDecisions: maybe(z.array(z.unknown())),
  permissions: z.unknown().optional(),
  additionalPermissions: z.unknown().optional(),
  networkApprovalContext: z.unknown().optional(),
  questions: maybe(
    z.array(
      z.object({
        id: z.string(),
        question: z.string(),
        options: maybe(optionsSchema),
        isSecret: maybe(z.boolean()),
      }),
    ),
  ),
  serverName: maybeText,
  message: maybeText,
  url: maybeText,
  requestedSchema: maybe(z.object({ required: maybe(z.array(z.string())) })),
  _meta: maybe(z.object({ tool_params: z.unknown().optional() })),
})

const lastingSchema = z.object({
  acceptWithExecpolicyAmendment: maybe(z.object({ execpolicy_amendment: z.array(z.string()) })),
  applyNetworkPolicyAmendment: maybe(
    z.object({ network_policy_amendment: z.object({ host: z.string(), action: z.literal('allow') }) }),
  ),
})

/** What Codex would allow from now on for this decision, if it is one that lasts. */
function ruleOf(decision: unknown): string | undefined {
  const lasting = lastingSchema.safeParse(decision).data
  const words = lasting?.acceptWithExecpolicyAmendment?.execpolicy_amendment
  const host = lasting?.applyNetworkPolicyAmendment?.network_policy_amendment.host
  if (words) return `Commands that begin with ${words.join(' ')}, in every project`
  return host && `Connections to ${host}, in every project`
}

const asJson = (value: unknown): string | undefined => (value ? JSON.stringify(value, null, 2) : undefined)

/** The result for one of the app-server's calls, or nothing if Muster does not know it. `diffsOf` looks up an item. */
export async function answerCall(
  method: string,
  rawParams: unknown,
  ask: (question: Parameters<Ask>[0]) => ReturnType<Ask>,
  diffsOf: (itemId: string) => Action['diffs'],
): Promise<object | undefined> {
  const params = paramsSchema.safeParse(rawParams).data
  if (!params) return undefined
  const approve = (action: Action, options: RequestOption[]): Promise<string | undefined> =>
    ask({ kind: 'approval', toolId: params.itemId, ...action, text: params.reason, options }).then(
      (answer) => answer?.option.id,
    )
  const decision = async (action: Action): Promise<object> => {
    const lasting = (params.availableDecisions ?? []).filter(ruleOf)
    const decisions = new Map<RequestOption, unknown>([
      [ALLOW, 'accept'],
      [ALLOW_FOR_SESSION, 'acceptForSession'],
      ...lasting.map((one, index) => [allowAlways(ruleOf(one) ?? '', index), one] as const),
      [DENY, 'decline'],
    ])
    const chosen = await approve(action, [...decisions.keys()])
    return { decision: [...decisions].find(([{ id }]) => id === chosen)?.[1] ?? 'cancel' }
  }

  switch (method) {
    case 'item/commandExecution/requestApproval':
      return decision({
        title: 'Run a command',
        command: params.command,
        input: asJson(params.additionalPermissions ?? params.networkApprovalContext),
      })
    case 'item/fileChange/requestApproval':
      return decision({
        title: params.grantRoot ? `Write anywhere in ${params.grantRoot}` : 'Edit files',
        diffs: diffsOf(params.itemId ?? ''),
      })
    case 'item/permissions/requestApproval': {
      const chosen = await approve(
        { title: 'Widen its permissions for this turn', input: asJson(params.permissions) },
        [ALLOW, DENY],
      )
      return { permissions: chosen === ALLOW.id ? params.permissions : {}, scope: 'turn' }
    }
    case 'item/tool/requestUserInput': {
      const { questions = [] } = params
      const answers = await askEach(ask, questions)
      const given = Array.isArray(answers)
        ? questions.map(({ id }, index) => [id, { answers: answers[index] }])
        : []
      return { answers: Object.fromEntries(given) }
    }
    case 'mcpServer/elicitation/request': {
      // This is also how it asks before calling a server's tool. A form with fields to fill in can only be declined.
      const hasFields = Boolean(params.requestedSchema?.required?.length)
      const action = {
        title: params.message ?? `${params.serverName} asks`,
        input: params.url ?? asJson(params._meta?.tool_params),
      }
      const isAllowed = (await approve(action, hasFields ? [DENY] : [ALLOW, DENY])) === ALLOW.id
      return { action: isAllowed ? 'accept' : 'decline', content: isAllowed ? {} : null, _meta: null }
    }
    default:
      return undefined
  }
}
