// Run by an agent as a command hook: forwards its input to the engine. It never fails the agent's turn.
import { request } from 'node:http'

const TIMEOUT_MS = 2500
const quit = (): never => process.exit(0)

setTimeout(quit, TIMEOUT_MS)
const url = process.env.MUSTER_HOOK_URL ?? quit()
// Its own agent, so that no proxy setting applies.
process.stdin.pipe(request(url, { method: 'POST', agent: false }, quit).on('error', quit))
