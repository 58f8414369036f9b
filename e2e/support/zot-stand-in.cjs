// Stands in for `zot rpc`, which is on no registry that the tests install from. It answers as zot's source at commit
// 27537ce does, or as release 0.1.62 with ZOT_STAND_IN_RELEASE set: that stores nothing and cannot change its reasoning.
const fs = require('node:fs')
const { createInterface } = require('node:readline')
const { askModel, runCommand } = require('./model-client.cjs')

const release = process.env.ZOT_STAND_IN_RELEASE
const args = process.argv.slice(2)
const flag = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined)
const say = (type, fields) => console.log(JSON.stringify({ type, ...fields }))
if (args[0] !== 'rpc') {
  const help = `zot rpc [--model M] [--reasoning LEVEL]${release ? '' : ' [--session PATH]'}`
  console.log(args[0] === '--help' ? help : `zot ${release ?? '0.0.0'}`)
  process.exit(0)
}

const MODELS = { first: 100_000, second: 200_000 }
const LEVELS = ['off', 'minimum', 'low', 'medium', 'high', 'xhigh', 'max']
const file = flag('--session')
const messages = file && fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : []
const save = () => file && fs.writeFileSync(file, JSON.stringify(messages))
let model = flag('--model') ?? 'first'
let reasoning = flag('--reasoning') ?? ''
let running

const listeners = {
  onStart: () => say('assistant_start'),
  onText: (delta) => say('text_delta', { delta }),
  onUsage: (input, output) => say('usage', { input, output }),
}

/** A stream that breaks is tried again within the same step. */
function reply(signal) {
  const request = { model, messages, reasoning_effort: reasoning || undefined }
  return askModel(request, signal, listeners).catch((error) =>
    error.isCut && !signal.aborted && !release ? reply(signal) : Promise.reject(error),
  )
}

async function steps(signal) {
  // An abort during a tool call is not announced.
  for (let step = 1; !signal.aborted; step++) {
    save()
    say('turn_start', { step })
    const call = await reply(signal)
    if (call) say('tool_call', { id: call.id, name: 'bash', args: call.input })
    say('turn_end', { stop: call ? 'tool_use' : 'end' })
    if (!call) return
    const text = await runCommand(call.input.command, signal)
    say('tool_result', { id: call.id, is_error: signal.aborted, content: [{ type: 'text', text }] })
    messages.push({ role: 'tool', content: text })
  }
}

async function turn(message, signal) {
  messages.push({ role: 'user', content: message })
  say('user_message', { content: [{ type: 'text', text: message }] })
  await steps(signal).catch((error) => {
    // An abort before the model has answered counts as an error.
    say('turn_end', { stop: signal.aborted && error.isCut ? 'aborted' : 'error', error: error.message })
    if (!signal.aborted) say('error', { message: error.message })
  })
  save()
  running = undefined
  say('done')
}

function checkChange(isKnown, complaint) {
  if (running && !release) throw new Error('The agent is busy.')
  if (!isKnown) throw new Error(complaint)
}

const commands = {
  get_state: () => ({ model, message_count: messages.length, ...(!release && { reasoning }) }),
  get_models: () => ({
    models: Object.entries(MODELS).map(([id, size]) => ({ id, context_window: size, reasoning: true })),
  }),
  set_model(command) {
    checkChange(command.model in MODELS, 'No such model.')
    return { model: (model = command.model) }
  },
  set_reasoning(command) {
    checkChange(!release, 'unknown command')
    checkChange(LEVELS.includes(command.reasoning), 'No such level.')
    return { reasoning: (reasoning = command.reasoning === 'off' ? '' : command.reasoning) }
  },
  prompt({ message }) {
    const { signal } = (running = new AbortController())
    setImmediate(() => void turn(message, signal))
    return { started: true }
  },
  compact() {
    setImmediate(say, 'compact_done', { summary: 'Short' })
    return { started: true }
  },
  abort: () => running?.abort(),
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, type: command, ...fields } = JSON.parse(line)
  try {
    if (!(command in commands)) throw new Error('unknown command')
    say('response', { id, command, success: true, data: commands[command](fields) })
  } catch ({ message }) {
    say('response', { id, command, success: false, error: message })
  }
})
