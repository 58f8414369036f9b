// A raw-mode agent that logs each submit as a JSON line. Ctrl-F ends its turn, and Ctrl-B opens a dialog.
const fs = require('node:fs')

const [log, ...traits] = process.argv.slice(2)
const has = (trait) => traits.includes(trait)
const report = (state) => has('silent') || fs.writeSync(1, `\x1b]7501;state=${state}\x1b\\`)
const nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

if (has('late')) while (!fs.existsSync(`${log}.go`)) nap(20)
process.stdin.setRawMode(true).setEncoding('utf8')
fs.writeSync(1, '\x1b[?2004hready\r\n')
report('idle')

let box = ''
let pastes = 0
let isInPaste = false
let isBlocked = false
let rest = ''
process.stdin.on('data', (chunk) => {
  if (has('late')) nap(10)
  const input = rest + chunk
  rest = /\x1b(\[(2(0[01]?)?)?)?$/.exec(input)?.[0] ?? ''
  for (const [key] of input.slice(0, input.length - rest.length).matchAll(/\x1b\[20[01]~|[^]/gu)) {
    if (key.length === 6) {
      isInPaste = key === '\x1b[200~'
      pastes += Number(isInPaste)
      if (!isInPaste && has('interrupts')) press('\x02')
    } else if (isInPaste) box += key
    else press(key)
  }
})

function press(key) {
  if (key === '\x06') report('done')
  else if (key === '\x02') {
    isBlocked = !isBlocked
    report(isBlocked ? 'blocked' : 'idle')
  } else if (key === '\x15') box = ''
  else if (key !== '\r') box += key
  else {
    fs.appendFileSync(log, `${JSON.stringify(isBlocked ? { approved: true } : { text: box, pastes })}\n`)
    box = ''
    pastes = 0
    if (!has('deaf')) report('working')
  }
}
