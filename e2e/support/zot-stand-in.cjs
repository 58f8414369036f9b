// Stands in for `zot rpc`, which is not on npm. It follows zot's documented protocol, against the scripted model.
// As release 0.1.62 does, it accepts a change of model in the middle of a turn.
const { spawn } = require('node:child_process')
const fs = require('node:fs')
const { createInterface } = require('node:readline')
const consumers = require('node:stream/consumers')

const args = process.argv.slice(2)
const flag = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined)
const say = (message) => console.log(JSON.stringify(message))
if (args[0] !== 'rpc') {
  console.log(args[0] === '--help' ? 'zot rpc [--model M] [--session PATH]' : 'zot 0.1.62')
  process.exit(0)
}

const file = flag('--session')
const messages = file && fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : []
let model = flag('--model') ?? 'first'
let reasoning = flag('--reasoning')
let running

async function step(signal) {
  const body = {
    model,
    messages,
    reasoning_effort: reasoning,
    stream: true,
    tools: [{ function: { name: 'bash' } }],
  }
  const response = await fetch(`${process.env.ZOT_STAND_IN_URL}/v1/chat/completions`, {
    method: 'POST',
    body: JSON.stringify(body),
    signal,
  })
  if (!response.ok) throw new Error((await response.json()).error.message)
  const reply = { role: 'assistant', content: '' }
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream()))
    for (const [, data] of chunk.matchAll(/^data: (\{.*)$/gm)) {
      const { choices, usage } = JSON.parse(data)
      const { content, tool_calls: calls } = choices[0].delta
      if (content) say({ type: 'text_delta', delta: content })
      if (usage) say({ type: 'usage', input: usage.prompt_tokens, output: usage.completion_tokens })
      Object.assign(reply, {
        content: reply.content + (content ?? ''),
        tool_calls: calls ?? reply.tool_calls,
      })
    }
  messages.push(reply)
  return reply.tool_calls?.[0]
}

async function runCommand(command, signal) {
  const child = spawn(command, { shell: true, detached: true })
  const endGroup = () => process.kill(-Number(child.pid))
  signal.addEventListener('abort', endGroup)
  const output = await consumers.text(child.stdout)
  signal.removeEventListener('abort', endGroup)
  return output
}

async function turn(message) {
  const { signal } = (running = new AbortController())
  messages.push({ role: 'user', content: message })
  try {
    for (let number = 1; ; number++) {
      if (file) fs.writeFileSync(file, JSON.stringify(messages))
      say({ type: 'turn_start', step: number })
      const call = await step(signal)
      if (!call) break
      const input = JSON.parse(call.function.arguments)
      say({ type: 'tool_call', id: call.id, name: 'bash', args: input })
      say({ type: 'turn_end', stop: 'tool_use' })
      const text = await runCommand(input.command, signal)
      say({ type: 'tool_result', id: call.id, is_error: false, content: [{ type: 'text', text }] })
      messages.push({ role: 'tool', content: text })
      if (signal.aborted) break
    }
    // An abort during a tool call is not announced.
    if (!signal.aborted) say({ type: 'turn_end', stop: 'end' })
  } catch (error) {
    say({ type: 'turn_end', stop: signal.aborted ? 'aborted' : 'error', error: error.message })
  }
  if (file) fs.writeFileSync(file, JSON.stringify(messages))
  say({ type: 'done' })
}

const commands = {
  get_state: () => ({ model, message_count: messages.length }),
  get_models: () => ({ models: ['first', 'second'].map((id) => ({ id, reasoning: true })) }),
  set_model: (command) => ({ model: (model = command.model) }),
  set_reasoning: (command) => ({ reasoning: (reasoning = command.reasoning) }),
  prompt: ({ message }) => ({ started: Boolean(setImmediate(() => void turn(message))) }),
  compact: () => ({ started: Boolean(setImmediate(say, { type: 'compact_done', summary: 'Short' })) }),
  abort: () => running?.abort(),
}
createInterface({ input: process.stdin }).on('line', (line) => {
  const command = JSON.parse(line)
  const data = commands[command.type]?.(command)
  say({ type: 'response', id: command.id, command: command.type, success: command.type in commands, data })
})
