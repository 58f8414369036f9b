import { readFile } from 'node:fs/promises'
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import { extname, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { z } from 'zod'
import { CONTENT_TYPES } from '@shared/content-types'
import { PAIRING_PATH } from '@shared/web'
import type { Devices } from './devices'
import type { Attempts } from './gate'
import { PAIRING_PAGE, PAIRING_POLICY } from './pairing-page'

const LONGEST_BODY = 1000
const COOKIE_SECONDS = 400 * 24 * 3600
const ASSET = /^\/assets\/[\w-][\w.-]*$/
const HTML = 'text/html; charset=utf-8'
const NO_FRAMES = "frame-ancestors 'none'"
const TOO_MANY = 'There have been too many wrong attempts. Wait a minute.'
const pairingSchema = z.object({ code: z.string(), name: z.string().default('') })

export function answer(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  headers: OutgoingHttpHeaders = {},
): void {
  response.writeHead(status, {
    'content-type': 'text/plain; charset=utf-8',
    'content-security-policy': NO_FRAMES,
    'cache-control': 'no-store',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    ...headers,
  })
  response.end(body)
}

/** Serves the pairing page to anyone, and the renderer to paired browsers. */
export class Pages {
  constructor(
    private readonly folder: string,
    /** Names this engine's cookie, since tunnels to several may share one host name. */
    private readonly cookie: string,
    private readonly devices: Devices,
    private readonly attempts: Attempts,
  ) {}

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, headers, url = '' } = request
    const [path = ''] = url.split('?')
    const showPairing = (status: number): void =>
      answer(response, status, PAIRING_PAGE, {
        'content-type': HTML,
        'content-security-policy': `${PAIRING_POLICY}; ${NO_FRAMES}`,
      })
    if (path === PAIRING_PATH) return method === 'POST' ? this.pair(request, response) : showPairing(200)

    const pass = new RegExp(`(?:^|; )${this.cookie}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1]
    const token = /^Bearer (\S+)$/.exec(headers.authorization ?? '')?.[1]
    if (!(pass && this.devices.identify('pass', pass)) && !(token && this.devices.identify('token', token)))
      return showPairing((pass ?? token) ? this.attempts.refuse() : 401)

    if (path === '/') {
      const page = await readFile(join(this.folder, 'index.html'), 'utf8')
      // Safari does not count a WebSocket as 'self'.
      const sockets = `connect-src 'self' ws://${headers.host} wss://${headers.host}; base-uri`
      return answer(response, 200, page.replace('base-uri', sockets), { 'content-type': HTML })
    }
    const file = ASSET.test(path) && (await readFile(join(this.folder, path)).catch(() => undefined))
    if (!file) return answer(response, 404, 'There is no such page.')
    const isPacked = /\.(js|css)$/.test(path) && /\bgzip\b/.test(String(headers['accept-encoding']))
    answer(response, 200, isPacked ? await promisify(gzip)(file) : file, {
      'content-type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
      'cache-control': 'private, max-age=31536000, immutable',
      ...(isPacked && { 'content-encoding': 'gzip' }),
    })
  }

  private async pair(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.attempts.areTooMany()) return answer(response, 429, TOO_MANY, { 'retry-after': '60' })
    if (!(Number(request.headers['content-length']) <= LONGEST_BODY))
      return answer(response, 413, 'That is no pairing request.', { connection: 'close' })
    const given = pairingSchema.safeParse(await json(request).catch(() => undefined)).data
    const paired = given && this.devices.redeem(given.code, given.name)
    if (!paired)
      return answer(
        response,
        this.attempts.refuse(),
        'That link has been used, or has expired. Make a new one.',
      )
    const secure = request.headers.origin?.startsWith('https:') ? '; Secure' : ''
    answer(response, 200, JSON.stringify({ token: paired.token }), {
      'content-type': 'application/json',
      'set-cookie': `${this.cookie}=${paired.pass}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Lax${secure}`,
    })
  }
}
