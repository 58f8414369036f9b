// Plays `opencode serve` of major 2, with the fault named in the `fault` file of the home folder.
const { spawn } = require('node:child_process')
const { appendFileSync, readFileSync } = require('node:fs')
const { createServer } = require('node:http')

// It offers no server for a pane, which then gets a private one.
if (process.argv.includes('--stdio')) process.exit(1)

const note = (text) => appendFileSync(`${process.env.HOME}/noted`, `${text}\n`)
const fault = readFileSync(`${process.env.HOME}/fault`, 'utf8')
const stayAlive = () => setInterval(() => undefined, 60_000)

function serve() {
  const location = { directory: fault === 'wrong folder' ? '/' : process.cwd() }
  const model = (id) => ({
    id,
    providerID: 'p',
    settings: { apiKey: 'sk-secret' },
    variants: [{ id: 'high' }],
  })
  const agents = [
    { id: 'helper', name: 'Helper', mode: 'subagent' },
    { id: 'lead', name: 'Lead', mode: 'primary', model: { providerID: 'p', id: 'b' } },
  ]
  let looks = 0
  let answers = 0
  const routes = {
    '/api/model': () => ({
      location,
      data: [model('a'), model('b')].slice(0, fault === 'fills slowly' ? looks++ : 2),
    }),
    '/api/agent': () => ({ location, data: agents }),
    '/api/model/default': () => ({ location, data: model('a') }),
    '/api/config': () => [{ type: 'document', info: { apiKey: 'sk-secret' } }],
  }
  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa(`opencode:${process.env.OPENCODE_PASSWORD}`)}`)
      return response.writeHead(401).end()
    if (fault === 'HTML')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<html>sk-secret')
    response.writeHead(200, { 'content-type': 'application/json' })
    if (fault === 'broken JSON') return response.end('{"apiKey": sk-secret}')
    if (fault === 'endless body') {
      const pour = () => response.write('x'.repeat(1 << 20))
      if (url === '/api/model') return response.on('drain', pour) && pour()
      return response.on('close', () => note('cancelled')).flushHeaders()
    }
    response.end(JSON.stringify(routes[url]()), () => {
      if (++answers === 4 && fault === 'exits by itself') process.exit(0)
    })
  })
  server.listen(0, '127.0.0.1', () =>
    console.log(`server listening on http://127.0.0.1:${server.address().port}`),
  )
}

if (process.argv[2] === '--version') {
  console.log('opencode v2.0.0')
} else if (process.argv[2] !== 'serve') {
  console.log(`pane ${process.argv.slice(2).join(' ')}`)
} else if (fault === 'crashes') {
  console.error('sk-secret')
  process.exit(3)
} else if (fault === 'hands over its pipes' && !process.env.IS_HEIR) {
  spawn(process.execPath, process.argv.slice(1), {
    detached: true,
    stdio: 'inherit',
    env: { ...process.env, IS_HEIR: '1' },
  }).unref()
} else {
  note(`started ${process.argv.slice(2).join(' ')}`)
  if (fault === 'detaches a child') spawn('sleep', ['7001'], { detached: true, stdio: 'ignore' })
  process.on('SIGTERM', () => {
    note('SIGTERM')
    // After what the client has already closed.
    if (fault !== 'ignores SIGTERM') setImmediate(() => setImmediate(() => process.exit(130)))
  })
  if (fault === 'hangs') stayAlive()
  else serve()
}
