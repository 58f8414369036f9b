import { hash, randomBytes, randomUUID } from 'node:crypto'
import { z } from 'zod'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import { numbered } from '@shared/numbered'
import { deviceSchema } from '@shared/remote-contract'
import type { Device } from '@shared/remote-contract'
import { oneLine } from '@shared/text'
import type { Records } from '../../../store/records'
import type { Store } from '../../../store/store'

const CODE_MS = 10 * 60_000
const MOST_CODES = 20
const MOST_DEVICES = 100

const secret = (): string => randomBytes(32).toString('base64url')
const digestOf = (text: string): string => hash('sha256', text)

/** Only digests are stored. The `pass` is a cookie, which other ports of the same host see too, so it opens only the page's files. */
const pairedSchema = deviceSchema.extend({ token: z.string(), pass: z.string() })
type Paired = z.infer<typeof pairedSchema>

/** The browsers that have been paired, and the one-time codes that pair them. */
export class Devices {
  readonly revoked = new Emitter<string>()
  private readonly paired: Records<Paired>
  /** By digest, with the time at which each expires. */
  private readonly codes = new Map<string, number>()

  constructor(private readonly store: Store) {
    this.paired = store.records('devices', pairedSchema)
  }

  list(): Device[] {
    return this.paired.all().map(({ id, name, pairedAt, seenAt }) => ({ id, name, pairedAt, seenAt }))
  }

  invite(): { code: string; expiresAt: number } {
    if (this.list().length >= MOST_DEVICES)
      throw new MusterError('too_large', `${MOST_DEVICES} devices are paired already. Revoke one first.`)
    const [code, expiresAt] = [secret(), Date.now() + CODE_MS]
    this.codes.set(digestOf(code), expiresAt)
    for (const old of [...this.codes.keys()].slice(0, -MOST_CODES)) this.codes.delete(old)
    return { code, expiresAt }
  }

  redeem(code: string, name: string): { token: string; pass: string } | undefined {
    const expiresAt = this.codes.get(digestOf(code)) ?? 0
    this.codes.delete(digestOf(code))
    if (expiresAt < Date.now()) return undefined
    const [token, pass, now] = [secret(), secret(), Date.now()]
    const taken = this.list().map((other) => other.name)
    const device = {
      id: randomUUID(),
      name: numbered(oneLine(name, 60) || 'Browser', taken),
      pairedAt: now,
      seenAt: now,
    }
    this.save({ ...device, token: digestOf(token), pass: digestOf(pass) })
    return { token, pass }
  }

  /** The id of the device that holds this secret. */
  identify(kind: 'token' | 'pass', given: string): string | undefined {
    const digest = digestOf(given)
    return this.paired.all().find((device) => device[kind] === digest)?.id
  }

  noteSeen(id: string): void {
    const device = this.paired.get(id)
    if (device) this.save({ ...device, seenAt: Date.now() })
  }

  revoke(id: string): void {
    if (!this.paired.get(id)) throw new MusterError('not_found', `There is no device with the id "${id}".`)
    this.paired.delete(id)
    this.revoked.emit(id)
    this.store.log.record('web', { type: 'web.updated' })
  }

  private save(device: Paired): void {
    this.paired.set(device.id, device)
    this.store.log.record('web', { type: 'web.updated' })
  }
}
