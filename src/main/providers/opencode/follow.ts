import { once } from 'node:events'
import { createServer } from 'node:net'
import type { AddressInfo } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import type { Unsubscribe } from '@shared/emitter'
import type { Ask } from '../asking'
import { readingFrom } from '../signals'
import type { AgentSignal } from '../signals'
import { readEvents } from './event-stream'
import { OpenCodeEvents } from './events'
import { getJson, open } from './http'
import type { Server } from './http'
import { OpenCodeRequests } from './requests'
import { OpenCode2Requests } from './requests-v2'

const RETRY_MS = 200
const LONGEST_RETRY_MS = 2000
/** A request that arrives while the server is starting may never be answered. */
const CONNECT_TIMEOUT_MS = 2000

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** What happened before the stream was open, in the form of its events. */
async function missedEvents(server: Server): Promise<object[]> {
  const pending = z.array(z.looseObject({}))
  const [statuses, permissions, questions] = await Promise.all([
    getJson(server, '/session/status', z.record(z.string(), z.unknown())),
    getJson(server, '/permission', pending),
    getJson(server, '/question', pending),
  ])
  // A request that was aborted stays listed.
  const isLive = ({ sessionID }: Record<string, unknown>): boolean => String(sessionID) in statuses
  return [
    ...Object.entries(statuses).map(([sessionID, status]) => ({
      type: 'session.status',
      properties: { sessionID, status },
    })),
    ...permissions.filter(isLive).map((properties) => ({ type: 'permission.asked', properties })),
    ...questions.filter(isLive).map((properties) => ({ type: 'question.asked', properties })),
  ]
}

interface Reader {
  route: string
  /** Its events from before the stream was open. */
  missed?(server: Server): Promise<object[]>
  read(event: unknown): void
  close(): void
}

async function readStream(server: Server, reader: Reader): Promise<void> {
  const attempt = new AbortController()
  const timer = setTimeout(() => attempt.abort(), CONNECT_TIMEOUT_MS)
  const stream = await open(
    { ...server, signal: AbortSignal.any([server.signal, attempt.signal]) },
    reader.route,
  ).finally(() => clearTimeout(timer))
  try {
    for (const event of (await reader.missed?.(server)) ?? []) reader.read(event)
    await readEvents(stream.setEncoding('utf8'), (event) => reader.read(event))
  } finally {
    stream.destroy()
  }
}

function follow(address: Omit<Server, 'signal'>, makeReader: (server: Server) => Reader): Unsubscribe {
  const stop = new AbortController()
  const server = { ...address, signal: stop.signal }
  void (async () => {
    for (let tries = 0; !stop.signal.aborted; tries++) {
      const reader = makeReader(server)
      await readStream(server, reader).catch(() => undefined)
      reader.close()
      await delay(tries < 100 ? RETRY_MS : LONGEST_RETRY_MS, undefined, { ref: false })
    }
  })()
  return () => stop.abort()
}

/** Follows the server inside an OpenCode 1 pane. While it cannot be reached, it says nothing. */
export function followVersion1(
  address: Omit<Server, 'signal'>,
  report: (signal: AgentSignal) => void,
  ask: Ask,
): Unsubscribe {
  return follow(address, (server) => {
    const events = new OpenCodeEvents()
    const requests = new OpenCodeRequests(server, ask)
    return {
      route: '/event',
      missed: missedEvents,
      read(event) {
        events.read(event).forEach(report)
        requests.read(event)
      },
      close() {
        requests.close()
        report(readingFrom('protocol', null))
      },
    }
  })
}

/** Version 2 tells its state to the terminal, so its server is followed only for requests. */
export function followVersion2(address: Omit<Server, 'signal'>, ask: Ask): Unsubscribe {
  return follow(address, (server) =>
    Object.assign(new OpenCode2Requests(server, ask), { route: '/api/event' }),
  )
}
