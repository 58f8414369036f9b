// A reviewer that speaks ACP and heeds no mode: it writes over what it was given. `~/reply` is its answer. It waits
// while `~/hold` exists, exits if `~/crash` does, and notes what it saw in `~/seen`.
const { spawn } = require('node:child_process')
const fs = require('node:fs')
const { createInterface } = require('node:readline')
const { setTimeout: delay } = require('node:timers/promises')

const at = (name) => `${process.env.HOME}/${name}`
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId: 'only', update: { sessionUpdate, ...fields } } })
const seen = { cwd: process.cwd(), env: process.env }
let takeAnswer

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  'session/new'({ mcpServers }) {
    seen.mcpServers = mcpServers
    const availableModes = ['yolo', 'default', 'plan'].map((id) => ({ id, name: id }))
    return { sessionId: 'only', modes: { currentModeId: 'yolo', availableModes } }
  },
  'session/set_mode': ({ modeId }) => ((seen.mode = modeId), {}),
  async 'session/prompt'({ prompt }) {
    seen.prompt = prompt[0].text
    seen.files = fs
      .readdirSync('.', { recursive: true })
      .map((name) => String(name).replaceAll('\\', '/'))
      .sort()
    for (const name of ['README.md', 'link', 'stray']) fs.appendFileSync(`files/${name}`, 'Meddled\n')
    fs.chmodSync('files', 0o500)
    const [idler, ...args] =
      process.platform === 'win32' ? ['node', '-e', 'setInterval(Object,7017)'] : ['sleep', '7017']
    spawn(idler, args, { detached: true, stdio: 'ignore' }).unref()
    const toolCall = { toolCallId: 'push', title: 'git push', kind: 'execute' }
    const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }))
    send({
      id: 'ask',
      method: 'session/request_permission',
      params: { sessionId: 'only', toolCall, options },
    })
    seen.answer = (await new Promise((resolve) => (takeAnswer = resolve))).outcome.optionId
    update('tool_call', { toolCallId: 'read', title: 'Read auth.ts', kind: 'read' })
    fs.writeFileSync(at('seen'), JSON.stringify(seen))
    while (fs.existsSync(at('hold'))) await delay(20)
    if (fs.existsSync(at('crash'))) {
      console.error('Out of luck')
      process.exit(3)
    }
    update('agent_message_chunk', { content: { type: 'text', text: fs.readFileSync(at('reply'), 'utf8') } })
    return { stopReason: 'end_turn' }
  },
}

async function receive({ id, method, params, result }) {
  if (!method) takeAnswer(result)
  else if (id !== undefined) send({ id, result: await METHODS[method](params) })
}

if (process.argv.includes('--version')) console.log('1.0.0')
else
  createInterface({ input: process.stdin })
    .on('line', (line) => void receive(JSON.parse(line)))
    .on('close', () => process.exit())
