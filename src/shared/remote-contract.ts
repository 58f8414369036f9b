import { z } from 'zod'
import { id, text } from './fields'
import { method } from './method'
import { stopEvidenceSchema } from './model'

export const hostStatusSchema = z.object({
  name: z.string(),
  /** One that is `lost` is tried again at `retryAt`. One that is `bare` has no Muster, and waits for `hosts.install`. */
  state: z.enum(['connecting', 'connected', 'lost', 'bare', 'installing']),
  problem: z.string().optional(),
  retryAt: z.number().optional(),
  /** Of its engine. */
  version: z.string().optional(),
  forwards: z.array(z.object({ port: z.number(), localPort: z.number() })),
})
export type HostStatus = z.infer<typeof hostStatusSchema>

export const deviceSchema = z.object({
  id: z.string(),
  name: z.string(),
  pairedAt: z.number(),
  seenAt: z.number(),
})
export type Device = z.infer<typeof deviceSchema>

/** An `on-demand` engine was started in the background by the app or `muster connect`, and ends when it is unused. */
export const engineModeSchema = z.enum(['app', 'foreground', 'background', 'on-demand'])
export type EngineMode = z.infer<typeof engineModeSchema>

const port = z.int().min(1).max(65_535)
const hosts = { hosts: z.array(hostStatusSchema) }

/** The engine's own life, other machines and browsers. */
export const remoteMethods = {
  /** The notification `engine.changed` says when `isRetiring` has changed. */
  'engine.status': method(
    {},
    {
      mode: engineModeSchema,
      /** Of its database. */
      format: z.number(),
      /** It will hand over to a successor once it is idle. */
      isRetiring: z.boolean(),
      /** The sessions and tasks that would lose something by that. */
      holdingUp: z.array(z.string()),
    },
  ),
  /** Ends the engine; its successor resumes the sessions. `idle` waits, for as long as this connection lasts, and `never` takes that back. */
  'engine.stop': method({ when: z.enum(['now', 'idle', 'never']) }, {}),
  /** Stops every session, landing and check, and what they left running. */
  'engine.stopEverything': method({}, { stop: stopEvidenceSchema }),

  /** Keeps the settings' hosts linked while this connection lasts. From then on, `hosts.changed` brings the list. */
  'hosts.watch': method({}, hosts),
  /** From its answer on, this connection leads to that host's engine. It closes when the link is lost. */
  'hosts.join': method({ name: id }, {}),
  'hosts.retry': method({ name: id }, {}),
  'hosts.install': method({ name: id }, {}),
  /** Offers a host's loopback port on this machine's, under the same number if that is free. */
  'hosts.forward': method({ name: id, port }, { localPort: z.number() }),
  'hosts.unforward': method({ name: id, port }, {}),

  /** No `origins` and no `problem` means that it is off. The event `web.updated` says when to ask again. */
  'web.status': method(
    {},
    {
      origins: z.array(z.string()),
      devices: z.array(deviceSchema),
      problem: z.string().optional(),
      /** Set if `serve --web` decides, and not the settings. */
      portByFlag: z.number().optional(),
    },
  ),
  /** A link that pairs one browser, at one of the `origins`. */
  'web.pair': method({ origin: text(500).optional() }, { link: z.string(), expiresAt: z.number() }),
  'web.revoke': method({ id }, {}),
}
