import { z } from 'zod'
import { actionOf, maybe, maybeText } from '../actions'
import { ALLOW, ALLOW_FOR_SESSION, DENY, askEach } from '../asking'
import type { Ask } from '../asking'
import { post } from './http'
import type { Server } from './http'
import { OpenRequests, REPLIES } from './requests'

const MOST_REMEMBERED_CALLS = 100

const fieldSchema = z.object({
  key: z.string(),
  type: z.string(),
  title: maybeText,
  description: maybeText,
  options: maybe(z.array(z.object({ value: z.string(), label: z.string(), description: maybeText }))),
})
const formSchema = z.object({ id: z.string(), sessionID: z.string(), fields: z.array(fieldSchema) })
const eventSchema = z.object({
  type: z.string(),
  data: z.object({
    id: maybeText,
    requestID: maybeText,
    formID: maybeText,
    sessionID: maybeText,
    action: maybeText,
    resources: maybe(z.array(z.string())),
    source: maybe(z.object({ id: z.string() })),
    input: z.unknown().optional(),
    form: maybe(formSchema),
  }),
})
type Data = z.infer<typeof eventSchema>['data']

/** Offers the requests of an OpenCode 2 server to the user. */
export class OpenCode2Requests {
  private readonly open: OpenRequests
  /** A request lists the parts of a command. The whole is in the tool call that came before it. */
  private readonly inputs = new Map<string, unknown>()

  constructor(
    private readonly server: Server,
    private readonly ask: Ask,
  ) {
    this.open = new OpenRequests(server.signal)
  }

  read(payload: unknown): void {
    const { type, data } = eventSchema.safeParse(payload).data ?? {}
    if (!type || !data) return
    const { id = '', requestID, formID, sessionID, form } = data
    if (type === 'session.tool.called') {
      this.inputs.set(id, data.input)
      for (const old of [...this.inputs.keys()].slice(0, -MOST_REMEMBERED_CALLS)) this.inputs.delete(old)
    } else if (type === 'permission.asked')
      this.open.add(id, sessionID, (signal) => this.approve(data, signal))
    else if (type === 'form.created') {
      // Other kinds of form are filled in in the pane.
      if (form?.fields.every((field) => field.type === 'string'))
        this.open.add(form.id, form.sessionID, (signal) => this.fillIn(form, signal))
    } else if (/^(permission|form)\./.test(type)) this.open.withdraw(requestID ?? formID ?? id)
    else if (/^session\.execution\.(succeeded|failed|interrupted)/.test(type))
      this.open.withdrawAll(sessionID)
  }

  close(): void {
    this.open.withdrawAll()
  }

  private async reply(
    session: string | undefined,
    kind: string,
    id: string | undefined,
    body: object,
  ): Promise<void> {
    const route = ['api', 'session', session, kind, id, 'reply'].map(
      (part = '') => `/${encodeURIComponent(part)}`,
    )
    await post(this.server, route.join(''), body)
  }

  private async approve(
    { id, sessionID, action = 'Tool', resources = [], source }: Data,
    signal: AbortSignal,
  ): Promise<void> {
    const input = this.inputs.get(source?.id ?? '')
    const subject = input ? actionOf(action, input) : { title: action, input: resources.join('\n') }
    const text = subject.command || subject.diffs ? undefined : resources.join('\n')
    const answer = await this.ask(
      {
        kind: 'approval',
        ...subject,
        text,
        options: [ALLOW, { ...ALLOW_FOR_SESSION, label: 'Always allow' }, DENY],
      },
      signal,
    )
    if (answer) await this.reply(sessionID, 'permission', id, { decision: REPLIES[answer.option.id] })
  }

  private async fillIn(
    { id, sessionID, fields }: z.infer<typeof formSchema>,
    signal: AbortSignal,
  ): Promise<void> {
    const answers = await askEach(
      this.ask,
      fields.map(({ title = '', description, options }) => ({ question: description ?? title, options })),
      signal,
    )
    if (!Array.isArray(answers)) return
    const values = fields.map(({ key, options }, index) => {
      const said = answers[index]?.[0]
      return [key, options?.find(({ label }) => label === said)?.value ?? said]
    })
    await this.reply(sessionID, 'form', id, { answer: Object.fromEntries(values) })
  }
}
