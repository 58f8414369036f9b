import { randomBytes } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import type { z } from 'zod'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import type { Environment } from '../../processes/environment'
import { get, request } from '../../processes/http'

export interface Server {
  url: string
  password: string
  signal: AbortSignal
}

/** A password for one server, under the name that each major version reads. */
export function newPassword(): { password: string; env: Environment } {
  const password = randomBytes(24).toString('hex')
  return {
    password,
    env: {
      OPENCODE_SERVER_PASSWORD: password,
      OPENCODE_PASSWORD: password,
      OPENCODE_SERVER_USERNAME: 'opencode',
    },
  }
}

export function open({ url, password, signal }: Server, route: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // `agent: false` keeps proxy settings from applying.
    get(url + route, { auth: `opencode:${password}`, agent: false, signal }, resolve).on('error', reject)
  })
}

export function post({ url, password, signal }: Server, route: string, body: object): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = {
      method: 'POST',
      auth: `opencode:${password}`,
      agent: false,
      signal,
      headers: { 'content-type': 'application/json' },
    }
    request(url + route, options, (response) => resolve(text(response)))
      .on('error', reject)
      .end(JSON.stringify(body))
  })
}

/** Replies hold API keys, so only what `schema` names is kept, and no error quotes a body. */
export async function getJson<Value>(
  server: Server,
  route: string,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const response = await open(server, route)
  try {
    if (response.statusCode !== 200) throw new Error(`${route} answered with status ${response.statusCode}`)
    // A route that a version lacks answers 200, with the web app.
    if (!response.headers['content-type']?.includes('json'))
      throw new Error(`${route} did not answer with JSON`)
    const chunks: Buffer[] = []
    let length = 0
    for await (const chunk of response as AsyncIterable<Buffer>) {
      length += chunk.length
      if (length > LIMITS.messageBytes)
        throw new Error(`${route} sent more than ${formatBytes(LIMITS.messageBytes)}`)
      chunks.push(chunk)
    }
    try {
      return schema.parse(JSON.parse(Buffer.concat(chunks).toString()))
    } catch {
      throw new Error(`${route} answered in a form that Muster does not know`)
    }
  } finally {
    response.destroy()
  }
}
