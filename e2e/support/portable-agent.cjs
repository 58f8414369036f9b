// An agent for every system. It logs what it is given, and takes each prompt that is JSON for an order.
const { spawn, spawnSync } = require('node:child_process')
const fs = require('node:fs')
const net = require('node:net')
const tty = require('node:tty')

const note = (entry) => fs.appendFileSync(process.env.AGENT_LOG, `${JSON.stringify(entry)}\n`)
// Wine leaves a console's program without standard handles.
const open = (name) => fs.openSync(`\\\\.\\${name}`, 'r+')
const input = process.stdin.isTTY ? process.stdin : new tty.ReadStream(open('CONIN$'))
const output = process.stdout.isTTY ? process.stdout : new tty.WriteStream(open('CONOUT$'))
const report = (state) => output.write(`\x1b]7501;state=${state}\x1b\\\r\n`)

const ORDERS = {
  report,
  exit: (code) => process.exit(code),
  size: () =>
    note({ size: new tty.WriteStream(process.platform === 'win32' ? open('CONOUT$') : 1).getWindowSize() }),
  listen() {
    const server = net.createServer().listen(0, '127.0.0.1', () => note({ port: server.address().port }))
  },
  /** Leaves a process with no parent and no terminal, whose command line has this word. */
  detach(word) {
    const child = `console.log(child_process.spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', ...process.argv.slice(1)], { detached: true, stdio: 'ignore' }).pid); process.exit()`
    note({ detached: Number(spawnSync(process.execPath, ['-e', child, word, process.env.AGENT_LOG]).stdout) })
  },
  /** Calls the first of Claude Code's hooks in a shell, as that does. */
  hook({ shell: [file, ...flags], payload }) {
    const settings = fs.readFileSync(process.argv[process.argv.indexOf('--settings') + 1], 'utf8')
    const { command } = JSON.parse(settings).hooks.Stop[0].hooks[0]
    const hook = spawn(file, [...flags, command], { windowsHide: true })
    let answer = ''
    hook.stdout.on('data', (chunk) => (answer += chunk))
    hook.on('close', () => note({ answer })).stdin.end(JSON.stringify(payload))
  },
}

let box = ''
input.setRawMode(true).setEncoding('utf8')
input.on('data', (keys) => {
  const prompts = (box + keys).split('\r')
  box = prompts.pop()
  for (const text of prompts.map((prompt) => prompt.replace(/\x1b\[20[01]~/g, ''))) {
    if (text.startsWith('{'))
      for (const [name, value] of Object.entries(JSON.parse(text))) ORDERS[name](value)
    else {
      note({ text })
      report('working')
    }
  }
})
note({ pid: process.pid, args: process.argv.slice(2) })
output.write('\x1b[?2004hready\r\n')
if (!process.argv.includes('--settings')) report('idle')
