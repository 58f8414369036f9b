// What the stand-in agents share: one request to the scripted model, and its shell tool.
const { spawn } = require('node:child_process')
const events = require('node:events')
const http = require('node:http')
const { createInterface } = require('node:readline')
const consumers = require('node:stream/consumers')

/** Streams one reply, adds it to `request.messages`, and returns its tool call. An error has `isCut` if text had begun. */
async function askModel(request, signal, { onStart, onText, onUsage }) {
  const body = JSON.stringify({ ...request, stream: true, tools: [{ function: { name: 'bash' } }] })
  const sent = http.request(`${process.env.SCRIPTED_MODEL_URL}/v1/chat/completions`, {
    method: 'POST',
    signal,
  })
  const [response] = await events.once(sent.on('error', () => {}).end(body), 'response')
  if (response.statusCode !== 200) throw new Error((await consumers.json(response)).error.message)
  onStart?.()
  const reply = { role: 'assistant', content: '' }
  const lines = createInterface({ input: response }).on('error', () => {})
  lines.on('line', (line) => {
    if (!line.startsWith('data: {')) return
    const { choices, usage } = JSON.parse(line.slice('data: '.length))
    const { content, tool_calls: calls } = choices[0].delta
    if (content) onText(content)
    if (usage) onUsage(usage.prompt_tokens, usage.completion_tokens)
    reply.content += content ?? ''
    reply.tool_calls ??= calls
  })
  await events.once(response, 'end').catch((error) => Promise.reject(Object.assign(error, { isCut: true })))
  request.messages.push(reply)
  const call = reply.tool_calls?.[0]
  return call && { id: call.id, input: JSON.parse(call.function.arguments) }
}

async function runCommand(command, signal) {
  const hasGroups = process.platform !== 'win32'
  const child = spawn(command, { shell: true, detached: hasGroups })
  const endGroup = () => (hasGroups ? process.kill(-Number(child.pid)) : child.kill())
  signal.addEventListener('abort', endGroup)
  const output = await consumers.text(child.stdout)
  signal.removeEventListener('abort', endGroup)
  return output
}

module.exports = { askModel, runCommand }
