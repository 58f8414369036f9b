// A small ACP agent for the window's tests. The first word of a prompt picks what it does:
//
//   say TEXT      answers TEXT
//   many COUNT    writes that many items
//   stream        writes until it is cancelled
//   work          reasons, plans, runs a command and edits a file
//   run COMMAND   asks whether it may run COMMAND, and says what it was told
//   edit          the same, for a change to a file
//   try TEXT      waits while ~/hold exists, fails if ~/down does, and otherwise answers TEXT
//   crash         exits
const { existsSync } = require('node:fs')
const { createInterface } = require('node:readline')

const CODE =
  '```ts\nexport function retry(limit: number): string {\n  return `up to ${limit}` // for now\n}\n```'
const EDIT = {
  title: 'Edit src/auth.ts',
  kind: 'edit',
  content: [
    {
      type: 'diff',
      path: 'src/auth.ts',
      oldText: "export function afterLogin(next) {\n  return redirect('/')\n}\n",
      newText:
        "export function afterLogin(next) {\n  const to = isLocal(next) ? next : '/'\n  return redirect(to)\n}\n",
    },
  ],
}

let serial = 0
let cancel = () => {}
const answers = new Map()
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId: 'only', update: { sessionUpdate, ...fields } } })
const say = (text, as = 'agent_message_chunk') => update(as, { content: { type: 'text', text } })
const tool = (fields) =>
  update('tool_call', { toolCallId: `tool ${++serial}`, status: 'completed', ...fields })
const shell = (command) => ({ title: command, kind: 'execute', rawInput: { command } })
const printed = (text) => ({ content: [{ type: 'content', content: { type: 'text', text } }] })

async function ask(toolCall) {
  const id = `ask ${++serial}`
  const options = [
    { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
    { optionId: 'no', name: 'Deny', kind: 'reject_once' },
  ]
  const params = { sessionId: 'only', toolCall: { toolCallId: id, ...toolCall }, options }
  send({ id, method: 'session/request_permission', params })
  const { outcome } = await new Promise((resolve) => answers.set(id, resolve))
  say(`I was told ${outcome.optionId ?? 'nothing'}.`)
}

const VERBS = {
  say,
  many(count) {
    for (let number = 1; number <= count; number++) {
      if (number % 2) tool({ ...shell(`check ${number}`), ...printed('ok') })
      else say(`Message ${number}, with **bold** and \`code\`.${number % 10 ? '' : `\n\n${CODE}`}`)
    }
  },
  async stream() {
    let line = 0
    const timer = setInterval(() => say(`Streamed line ${++line}.\n\n`), 20)
    await new Promise((resolve) => (cancel = resolve))
    clearInterval(timer)
    return 'cancelled'
  },
  work() {
    say('The redirect ignores where the user came from.', 'agent_thought_chunk')
    const steps = {
      'Find the redirect': 'completed',
      'Keep the target': 'in_progress',
      'Add a test': 'pending',
    }
    update('plan', {
      entries: Object.entries(steps).map(([content, status]) => ({ content, status, priority: 'medium' })),
    })
    tool({ ...shell('npm test'), ...printed('\x1b[32m12 passed\x1b[0m') })
    tool({ ...shell('npm run watch'), status: 'in_progress' })
    tool(EDIT)
    say(`Login now returns to \`next\` when it is **local**.\n\n${CODE}`)
    update('usage_update', { used: 50_000, size: 200_000, cost: { amount: 0.42, currency: 'USD' } })
  },
  run: (command) => ask(shell(command)),
  edit: () => ask(EDIT),
  async try(text) {
    while (existsSync(`${process.env.HOME}/hold`)) await new Promise((resolve) => setTimeout(resolve, 20))
    if (existsSync(`${process.env.HOME}/down`)) throw new Error('The model is down')
    say(text)
  },
  crash() {
    console.error('Out of cheese')
    process.exit(3)
  },
}

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  'session/new': () => ({ sessionId: 'only' }),
  'session/cancel': () => cancel(),
  async 'session/prompt'({ prompt }) {
    const [, verb, rest] = /^(\w*)\s?(.*)$/s.exec(prompt.at(-1).text)
    return { stopReason: (await VERBS[verb]?.(rest)) === 'cancelled' ? 'cancelled' : 'end_turn' }
  },
}

async function receive(line) {
  const { id, method, params, result } = JSON.parse(line)
  if (!method) return answers.get(id)?.(result)
  try {
    const reply = await METHODS[method]?.(params)
    if (id !== undefined) send({ id, result: reply ?? {} })
  } catch ({ message }) {
    send({ id, error: { code: -32603, message } })
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void receive(line))
