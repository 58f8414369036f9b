// An ACP agent that misbehaves on demand: at its start by its argument, and later by the word in a prompt.
const fs = require('node:fs')
const { createInterface } = require('node:readline')

const [fault] = process.argv.slice(2)
const say = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const update = (fields) => say({ method: 'session/update', params: { sessionId: 'one', update: fields } })
const reply = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }))
const ask = (id, command) =>
  say({
    id,
    method: 'session/request_permission',
    params: { sessionId: 'one', options, toolCall: { toolCallId: id, kind: 'execute', title: command } },
  })
const isFaulty = !fs.existsSync('mended')
const greeting = {
  protocolVersion: fault === 'version-2' ? 2 : 1,
  agentCapabilities: { loadSession: true, sessionCapabilities: { list: {} } },
  authMethods: [
    { id: 'shell', name: 'Shell', type: 'terminal' },
    { id: 'browser', name: 'Browser' },
  ],
}
let turn

if (isFaulty && fault === 'exits') {
  console.error(`No such login: ${process.env.SOME_API_KEY}`)
  process.exit(3)
}
if (isFaulty && fault === 'babbles') console.log('<html>\n'.repeat(50))
console.log('A banner')

function announce() {
  for (const [messageId, text] of [
    ['1', 'One'],
    ['1', ' whole'],
    ['2', 'Two'],
  ])
    update({ sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } })
  update({ sessionUpdate: 'notice', severity: 'warning', title: 'Low on credit', description: '3 left' })
  for (const status of ['in_progress', 'completed'])
    update({ sessionUpdate: 'compaction_update', compactionId: '1', status })
}

function open(id, method) {
  if (fault === 'signed-out' && !fs.existsSync('mended'))
    say({ id, error: { code: -32000, message: 'Who is it?' } })
  else if (isFaulty && fault === 'cannot-load' && method === 'session/load')
    say({ id, error: { code: -32603, message: 'The disk is busy' } })
  else say({ id, result: { sessionId: 'one' } })
}

function prompt(id, text) {
  turn = { id, text }
  fs.appendFileSync('prompts', `${JSON.stringify(text)}\n`)
  reply('On it. ')
  if (text.includes('crash')) process.kill(process.pid, 'SIGKILL')
  else if (text.includes('babble')) console.log('\x00\x1b[2J rubbish\n'.repeat(50))
  else if (text.includes('ask')) for (const name of ['first', 'second']) ask(`${id}-${name}`, `echo ${name}`)
  else if (!/hold|ignore/.test(text)) {
    if (text.includes('announce')) announce()
    if (text.includes('flood'))
      for (let count = 0; count < 3000; count++)
        update({
          sessionUpdate: 'tool_call',
          toolCallId: String(count),
          title: `Tool ${count}`,
          status: 'completed',
        })
    say({ id, result: { stopReason: 'end_turn' } })
  }
}

// Ends a turn that is held.
process.on('SIGUSR2', () => say({ id: turn.id, result: { stopReason: 'end_turn' } }))

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line)
  if (isFaulty && fault === 'hangs') return
  if (method === 'initialize') say({ id, result: greeting })
  if (method === 'authenticate') {
    fs.writeFileSync('mended', params.methodId)
    say({ id, result: {} })
  }
  if (method === 'session/new' || method === 'session/load') open(id, method)
  if (method === 'session/list')
    say({
      id,
      result: params.cursor
        ? { sessions: [{ sessionId: 'one', cwd: params.cwd }] }
        : { sessions: [], nextCursor: 'more' },
    })
  if (method === 'session/prompt') prompt(id, params.prompt.at(-1).text)
  if (method === 'session/cancel' && !turn.text.includes('ignore'))
    say({ id: turn.id, result: { stopReason: 'cancelled' } })
  if (result)
    fs.appendFileSync(
      'answers',
      `${String(id).split('-').at(-1)} ${result.outcome.optionId ?? result.outcome.outcome}\n`,
    )
})
