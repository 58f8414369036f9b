// A scripted model for the real agent CLIs. The last directive in the newest prompt picks the reply:
//
//   [[say TEXT]]       answer TEXT
//   [[hold]]           start answering, and finish on release()
//   [[shell COMMAND]]  call the shell tool
//   [[sandboxed CMD]]  the same, inside Codex's sandbox
//   [[ask]]            put a question to the user
//   [[agent VERB]]     start a subagent whose own prompt is [[VERB]]
//   [[limit SECONDS]]  refuse for a usage limit that resets that much later
//   [[error STATUS]]   fail with that HTTP status, on every retry too
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { DIALECTS } from './model-dialects'
import type { Dialect, ToolCall, Turn } from './model-dialects'

interface Reply {
  text: string
  call?: ToolCall
  holds?: boolean
  status?: number
  resetsAt?: number
}

const LIMIT_REACHED = 'The usage limit has been reached'

function exampleOf({ type, properties = {}, enum: choices }: any): unknown {
  const fields = () =>
    Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, exampleOf(field)]))
  const examples: Record<string, unknown> = {
    object: fields(),
    array: [],
    boolean: false,
    integer: 1,
    number: 1,
  }
  return choices?.[0] ?? examples[String(type).toLowerCase()] ?? 'Scripted'
}

export class ModelServer {
  url = ''
  /** Every request of a turn, without side requests. */
  readonly turns: { prompt?: string; body: any; path: string }[] = []
  /** Replies to prompts that contain the key, for screens that should read like real work. */
  readonly scripts = new Map<string, (dialect: Dialect, body: any) => Reply>()
  /** The tokens reported for turns. Side requests, such as for a title, are in no transcript. */
  readonly sent = { inputTokens: 0, outputTokens: 0 }
  /** Accounts that are at their usage limit: a part of their requests' path or key, and the second at which it resets, or 0 for no time. */
  readonly limited = new Map<string, number>()
  afterTools: Reply = { text: 'Tool finished.' }
  private readonly held = new Set<() => void>()
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch(() => response.destroy())
  })

  static async start(): Promise<ModelServer> {
    const model = new ModelServer()
    await once(model.server.listen(0, '127.0.0.1'), 'listening')
    model.url = `http://127.0.0.1:${(model.server.address() as AddressInfo).port}`
    return model
  }

  get holding(): number {
    return this.held.size
  }

  release(): void {
    for (const finish of this.held) finish()
  }

  breakConnections(): void {
    this.server.closeAllConnections()
  }

  close(): void {
    this.server.close()
    this.server.closeAllConnections()
  }

  private refusalOf({ url, headers }: IncomingMessage): Reply | undefined {
    const [, resetsAt] =
      [...this.limited].find(([part]) => `${url} ${headers.authorization}`.includes(part)) ?? []
    return resetsAt === undefined ? undefined : { text: LIMIT_REACHED, resetsAt, status: 429 }
  }

  private plan(dialect: Dialect, { prompt, schema, isSideRequest }: Turn, body: any): Reply {
    if (isSideRequest) return { text: schema ? JSON.stringify(exampleOf(schema)) : 'Scripted' }
    if (prompt === undefined) return this.afterTools
    for (const [key, script] of this.scripts) if (prompt.includes(key)) return script(dialect, body)
    const [, verb, argument = ''] = [...prompt.matchAll(/\[\[(\w+) ?(.*?)\]\]/gs)].at(-1) ?? []
    const calling = (call?: ToolCall) => ({ text: 'Calling a tool.', call })
    if (verb === 'hold') return { text: 'Thinking it over.\n', holds: true }
    if (verb === 'shell') return calling(dialect.shell(argument, body))
    if (verb === 'sandboxed') return calling(dialect.sandboxed?.(argument))
    if (verb === 'ask') return calling(dialect.ask)
    if (verb === 'agent') return calling(dialect.subagent?.(`[[${argument}]]`))
    if (verb === 'limit')
      return {
        text: LIMIT_REACHED,
        resetsAt: Math.ceil(Date.now() / 1000) + Number(argument),
      }
    if (verb === 'error') return { text: `Scripted error ${argument}`, status: Number(argument) }
    return { text: verb === 'say' ? argument : 'Scripted reply.' }
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0] ?? ''
    const sendJson = (status: number, value: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
    const fail = (code: number, message: string) =>
      sendJson(code, { type: 'error', error: { type: 'invalid_request_error', code, message } })
    if (/count_?tokens$/i.test(path)) return sendJson(200, { input_tokens: 100, totalTokens: 100 })
    const dialect = DIALECTS.find(({ route }) => route.test(path))
    if (!dialect || request.method !== 'POST') return fail(404, 'Not scripted')

    const body: any = await json(request)
    const turn = dialect.read(body)
    if (!turn.isSideRequest) this.turns.push({ prompt: turn.prompt, body, path })
    const { text, call, holds, status, resetsAt } = this.refusalOf(request) ?? this.plan(dialect, turn, body)
    if (resetsAt) {
      response.setHeader('x-should-retry', 'false')
      for (const [name, value] of Object.entries({
        status: 'rejected',
        reset: resetsAt,
        'representative-claim': 'five_hour',
      }))
        response.setHeader(`anthropic-ratelimit-unified-${name}`, value)
      for (const [name, value] of Object.entries({
        'used-percent': 100,
        'window-minutes': 300,
        'reset-at': resetsAt,
      }))
        response.setHeader(`x-codex-primary-${name}`, value)
      const type = path.endsWith('/messages') ? 'rate_limit_error' : 'usage_limit_reached'
      // The stand-in agents pass on only the message.
      const message = path.endsWith('/chat/completions') ? `${text}|${resetsAt}` : text
      return sendJson(429, { type: 'error', error: { type, message, resets_at: resetsAt } })
    }
    if (status) return fail(status, text)
    if (!body.stream && !path.includes(':stream'))
      return dialect.whole ? sendJson(200, dialect.whole(text)) : fail(400, 'Only streams are scripted')

    const send = (event: any) =>
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
      )
    const [opening, closing] = dialect.stream(text, call, body)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    opening.forEach(send)
    if (holds) {
      await new Promise<void>((resolve) => {
        const finish = () => resolve(void this.held.delete(finish))
        this.held.add(finish)
        response.once('close', finish)
      })
    }
    closing.forEach(send)
    response.end()
    if (turn.isSideRequest) return
    this.sent.inputTokens += 100
    this.sent.outputTokens += 20
  }
}
