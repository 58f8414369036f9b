// Run by an agent as a command hook: forwards its input to the engine, and prints the answer. It never fails the agent's turn.
import { request } from '../processes/http'

const SEND_TIMEOUT_MS = 2500
const quit = (): never => process.exit(0)

const sending = setTimeout(quit, SEND_TIMEOUT_MS)
const url = process.env.MUSTER_HOOK_URL ?? quit()
// Its own agent, so that no proxy setting applies.
const call = request(url, { method: 'POST', agent: false }, (response) =>
  response.on('error', quit).pipe(process.stdout),
)
// The answer may wait for the user. The agent has a deadline of its own for that.
process.stdin.pipe(call.on('error', quit).on('finish', () => clearTimeout(sending)))
process.stdout.on('error', quit)
