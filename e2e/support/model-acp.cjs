// A cheap ACP agent for tests that need any chat agent. It does what the scripted model says, and asks for no approval.
const { randomUUID } = require('node:crypto')
const fs = require('node:fs')
const { createInterface } = require('node:readline')
const { askModel, runCommand } = require('./model-client.cjs')

if (process.argv[2] !== 'acp') {
  console.log('1.0.0')
  process.exit(0)
}

const STORE = `${process.env.HOME}/.stub`
let sessionId
let model = 'first'
let messages = []
let running

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } })
const options = ['first', 'second'].map((value) => ({ value, name: value }))
const settings = () => ({
  configOptions: [
    { id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: model, options },
  ],
})

function save() {
  fs.mkdirSync(STORE, { recursive: true })
  // In one step, so that a kill or a full disk leaves what was saved before.
  fs.writeFileSync(`${STORE}/${sessionId}.new`, JSON.stringify(messages))
  fs.renameSync(`${STORE}/${sessionId}.new`, `${STORE}/${sessionId}`)
}

async function work(signal, usage) {
  const listeners = {
    onText: (text) => update('agent_message_chunk', { content: { type: 'text', text } }),
    onUsage(input, output) {
      usage.inputTokens += input
      usage.outputTokens += output
      usage.totalTokens += input + output
    },
  }
  while (!signal.aborted) {
    save()
    const call = await askModel({ model, messages }, signal, listeners)
    if (!call) return
    const { id: toolCallId, input } = call
    update('tool_call', {
      toolCallId,
      title: input.command,
      kind: 'execute',
      rawInput: input,
      status: 'in_progress',
    })
    const text = await runCommand(input.command, signal)
    const content = [{ type: 'content', content: { type: 'text', text } }]
    update('tool_call_update', { toolCallId, status: 'completed', content })
    messages.push({ role: 'tool', content: text })
  }
}

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, promptCapabilities: { image: true } },
  }),
  'session/new': () => ({ sessionId: (sessionId = randomUUID()), ...settings() }),
  'session/load'(params) {
    sessionId = params.sessionId
    messages = JSON.parse(fs.readFileSync(`${STORE}/${sessionId}`, 'utf8'))
    return settings()
  },
  'session/set_config_option'({ value }) {
    model = value
    return settings()
  },
  'session/cancel': () => running?.abort(),
  async 'session/prompt'({ prompt }) {
    const { signal } = (running = new AbortController())
    const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 }
    messages.push({ role: 'user', content: prompt.at(-1).text })
    await work(signal, usage)
      .catch((error) => signal.aborted || Promise.reject(error))
      .finally(save)
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn', usage }
  },
}

async function receive(line) {
  const { id, method, params } = JSON.parse(line)
  try {
    const result = await METHODS[method](params)
    if (id !== undefined) send({ id, result })
  } catch ({ code, message }) {
    send({ id, error: { code: code === 'ENOENT' ? -32002 : -32603, message } })
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void receive(line))
