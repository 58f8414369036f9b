// How each model API spells a request and a streamed reply.

export interface ToolCall {
  name: string
  input: object
}

export interface Turn {
  /** The newest thing that the user said, or nothing when a tool's result is newer. */
  prompt: string | undefined
  /** Set on side requests, such as the one for a title, that demand JSON. */
  schema?: any
  isSideRequest: boolean
}

export interface Dialect {
  route: RegExp
  read(body: any): Turn
  shell(command: string, body: any): ToolCall
  ask?: ToolCall
  /** A command that needs no approval, where that takes other arguments. */
  sandboxed?(command: string): ToolCall
  subagent?(prompt: string): ToolCall
  /** The events up to and including the text, and those that end the reply. */
  stream(
    text: string,
    call: ToolCall | undefined,
    body: any,
  ): [opening: object[], closing: (object | string)[]]
  whole?(text: string): object
}

let serial = 0
const newId = (prefix: string) => `${prefix}_${Date.now()}${++serial}`
const parts = (content: any): any[] => (typeof content === 'string' ? [{ text: content }] : (content ?? []))
const since = (items: any[], isModel: (item: any) => boolean) => items.slice(items.findLastIndex(isModel) + 1)

/** The CLIs add context of their own in tags, which is not what the user said. */
function newestPrompt(inputs: { text?: string; isResult?: boolean }[]): string | undefined {
  const said = since(inputs, ({ isResult }) => isResult).findLast(({ text }) => text && !/^\s*</.test(text))
  return said?.text ?? (inputs.some(({ isResult }) => isResult) ? undefined : '')
}

const colours = ['Red', 'Blue'].map((label) => ({ label, description: `The colour ${label}` }))

const anthropic: Dialect = {
  route: /\/messages$/,
  read(body) {
    const blocks = since(body.messages, ({ role }) => role === 'assistant').flatMap(({ role, content }) =>
      role === 'user' ? parts(content) : [],
    )
    const schema = body.output_config?.format?.schema
    const prompt = newestPrompt(blocks.map(({ type, text }) => ({ text, isResult: type === 'tool_result' })))
    return { prompt, schema, isSideRequest: Boolean(schema) || !body.tools?.length }
  },
  shell: (command) => ({ name: 'Bash', input: { command, description: 'Run a command' } }),
  ask: {
    name: 'AskUserQuestion',
    input: {
      questions: [{ header: 'Colour', question: 'Which colour?', options: colours, multiSelect: false }],
    },
  },
  subagent: (prompt) => ({
    name: 'Agent',
    input: { description: 'Look around', subagent_type: 'general-purpose', prompt },
  }),
  stream(text, call, { model }) {
    const start = (index: number, block: object) => ({
      type: 'content_block_start',
      index,
      content_block: block,
    })
    const add = (index: number, delta: object) => ({ type: 'content_block_delta', index, delta })
    const stop = (index: number) => ({ type: 'content_block_stop', index })
    const message = {
      id: newId('msg'),
      type: 'message',
      role: 'assistant',
      model,
      content: [],
      usage: { input_tokens: 100, output_tokens: 1 },
    }
    const use = call && [
      start(1, { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} }),
      add(1, { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }),
      stop(1),
    ]
    const end = {
      type: 'message_delta',
      delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 20 },
    }
    return [
      [
        { type: 'message_start', message },
        start(0, { type: 'text', text: '' }),
        add(0, { type: 'text_delta', text }),
      ],
      [stop(0), ...(use ?? []), end, { type: 'message_stop' }],
    ]
  },
  whole: (text) => ({
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage: { input_tokens: 1, output_tokens: 1 },
  }),
}

const responses: Dialect = {
  route: /\/responses$/,
  read(body) {
    const inputs = since(
      body.input,
      ({ role, type }) => role === 'assistant' || type?.endsWith('_call'),
    ).flatMap((item): object[] => {
      if (item.type?.endsWith('_call_output')) return [{ isResult: true }]
      const isSaid = item.role === 'user' || item.type === 'agent_message'
      return isSaid ? parts(item.content).map((part) => ({ text: part.text ?? part.encrypted_content })) : []
    })
    const schema = body.text?.format?.schema
    return { prompt: newestPrompt(inputs), schema, isSideRequest: Boolean(schema) }
  },
  // Asking to leave the sandbox is what makes Codex want approval.
  shell: (cmd) => ({
    name: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'Run this command?' },
  }),
  sandboxed: (cmd) => ({ name: 'exec_command', input: { cmd } }),
  subagent: (message) => ({ name: 'multi_agent_v1.spawn_agent', input: { message } }),
  stream(text, call) {
    const id = newId('resp')
    const item = { type: 'message', id: newId('msg'), role: 'assistant', content: [] }
    const done = (index: number, finished: object) => ({
      type: 'response.output_item.done',
      output_index: index,
      item: finished,
    })
    const [name, namespace] = call?.name.split('.').reverse() ?? []
    const use =
      call &&
      done(1, {
        type: 'function_call',
        id: newId('fc'),
        call_id: newId('call'),
        name,
        namespace,
        arguments: JSON.stringify(call.input),
      })
    return [
      [
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.added', output_index: 0, item },
        {
          type: 'response.output_text.delta',
          item_id: item.id,
          output_index: 0,
          content_index: 0,
          delta: text,
        },
      ],
      [
        done(0, { ...item, content: [{ type: 'output_text', text }] }),
        ...(use ? [use] : []),
        {
          type: 'response.completed',
          response: { id, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } },
        },
      ],
    ]
  },
}

const chat: Dialect = {
  route: /\/chat\/completions$/,
  read({ messages, tools }) {
    const said = parts(messages.findLast(({ role }: any) => role === 'user')?.content).map(
      ({ text }) => text ?? '',
    )
    return {
      prompt: messages.at(-1).role === 'tool' ? undefined : said.join('\n'),
      isSideRequest: !tools?.length || said.join().includes('[SUGGESTION MODE'),
    }
  },
  shell(command, { tools }) {
    const { name, parameters } = tools
      .map((tool: any) => tool.function)
      .find((tool: any) => /^(bash|shell|run_shell_command)$/.test(tool.name))
    return {
      name,
      input: {
        command,
        ...(parameters?.required?.includes('description') && { description: 'Run a command' }),
      },
    }
  },
  stream(content, call, { model }) {
    const id = newId('chatcmpl')
    const chunk = (delta: object, reason: string | null = null) => ({
      id,
      object: 'chat.completion.chunk',
      created: 1,
      model,
      choices: [{ index: 0, delta, finish_reason: reason }],
    })
    const use = call && {
      index: 0,
      id: newId('call'),
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }
    const end = {
      ...chunk({}, call ? 'tool_calls' : 'stop'),
      usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
    }
    return [
      [chunk({ role: 'assistant', content })],
      [...(use ? [chunk({ tool_calls: [use] })] : []), end, '[DONE]'],
    ]
  },
  whole: (content) => ({
    id: newId('chatcmpl'),
    object: 'chat.completion',
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
  }),
}

const candidate = (part: object, finishReason?: string) => ({
  candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason }],
  usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
})

const gemini: Dialect = {
  route: /:(streamG|g)enerateContent$/,
  read({ contents, tools, generationConfig: config }) {
    const last = contents.at(-1).parts.at(-1)
    const schema = config?.responseJsonSchema ?? config?.responseSchema
    return {
      prompt: last.functionResponse ? undefined : (last.text ?? ''),
      schema,
      isSideRequest: Boolean(schema) || !tools?.length,
    }
  },
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  stream: (text, call) => [
    [candidate({ text })],
    [candidate(call ? { functionCall: { name: call.name, args: call.input } } : { text: ' ' }, 'STOP')],
  ],
  whole: (text) => candidate({ text }, 'STOP'),
}

export const DIALECTS = [anthropic, responses, chat, gemini]
