import { z } from 'zod'
import type { Action } from '@shared/chat'
import { maybe, maybeText } from '../actions'
import { ALLOW, ALLOW_FOR_SESSION, DENY, askEach } from '../asking'
import type { Ask } from '../asking'

const optionsSchema = z.array(z.object({ label: z.string(), description: maybeText }))
const paramsSchema = z.object({
  itemId: maybeText,
  reason: maybeText,
  command: maybeText,
  grantRoot: maybeText,
  permissions: z.unknown().optional(),
  additionalPermissions: z.unknown().optional(),
  networkApprovalContext: z.unknown().optional(),
  questions: maybe(
    z.array(z.object({ id: z.string(), question: z.string(), options: maybe(optionsSchema) })),
  ),
  serverName: maybeText,
  message: maybeText,
  url: maybeText,
  requestedSchema: maybe(z.object({ required: maybe(z.array(z.string())) })),
  _meta: maybe(z.object({ tool_params: z.unknown().optional() })),
})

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
  const approve = (action: Action, options = [ALLOW, ALLOW_FOR_SESSION, DENY]): Promise<string | undefined> =>
    ask({ kind: 'approval', toolId: params.itemId, ...action, text: params.reason, options }).then(
      (answer) => answer?.option.id,
    )
  const decision = async (action: Action): Promise<object> => {
    const decisions = {
      [ALLOW.id]: 'accept',
      [ALLOW_FOR_SESSION.id]: 'acceptForSession',
      [DENY.id]: 'decline',
    }
    return { decision: decisions[(await approve(action)) ?? ''] ?? 'cancel' }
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
