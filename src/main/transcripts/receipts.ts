import { randomBytes, timingSafeEqual } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Session } from '@shared/model'
import type { RuntimeState } from '@shared/transcripts'
import type { ProcessSystem } from '../processes/system'
import { isFolder, readJson, replaceFile } from '../store/files'

const receiptSchema = z.object({
  provider: z.string(),
  conversation: z.string(),
  workspace: z.string(),
  pid: z.int().positive(),
  start: z.number(),
  bootId: z.string(),
  endpoint: z.string(),
  token: z.string(),
})
export type Receipt = z.infer<typeof receiptSchema>

/** The conversation that a session holds, if it holds one. */
export function heldBy({
  provider,
  conversationId: id,
  guest,
  state,
}: Session): { provider: string; id: string; state: RuntimeState } | undefined {
  if (!id || state === 'exited' || guest?.exited) return undefined
  return {
    provider: guest?.provider ?? provider,
    id,
    state: state === 'starting' || state === 'stopping' ? 'idle' : state,
  }
}

/** A receipt is a file that says which conversation a session holds. All of a user's engines share one folder of them. */
export class Receipts {
  private readonly token = randomBytes(24).toString('hex')
  private readonly written = new Map<string, string>()
  private readonly prefix = `${process.pid}-${randomBytes(4).toString('hex')}-`
  private readonly self: Promise<Pick<Receipt, 'pid' | 'start' | 'bootId' | 'endpoint' | 'token'> | undefined>

  constructor(
    readonly folder: string,
    private readonly system: ProcessSystem,
    endpoint: () => Promise<string>,
  ) {
    this.self = system
      .find(process.pid)
      .then(
        async (own) =>
          own && {
            pid: own.pid,
            start: own.start,
            bootId: system.bootId,
            endpoint: await endpoint(),
            token: this.token,
          },
      )
      .catch(() => undefined)
  }

  accepts(token: string): boolean {
    const [given, own] = [Buffer.from(token), Buffer.from(this.token)]
    return given.length === own.length && timingSafeEqual(given, own)
  }

  /** Writes or removes the receipt of one session. */
  async note(sessionId: string, session: Session | undefined): Promise<void> {
    const held = session && heldBy(session)
    if (this.written.get(sessionId) === held?.id) return
    if (held) this.written.set(sessionId, held.id)
    else this.written.delete(sessionId)
    const self = await this.self
    if (!held || !self || !session) return rmSync(this.pathOf(sessionId), { force: true })
    if (!this.written.has(sessionId)) return
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    replaceFile(
      this.pathOf(sessionId),
      JSON.stringify({
        provider: held.provider,
        conversation: held.id,
        workspace: session.cwd,
        ...self,
      } satisfies Receipt),
    )
  }

  /** The receipts of other engines that are still running. Those of dead engines are removed. */
  async ofOthers(): Promise<Receipt[]> {
    const names = isFolder(this.folder)
      ? readdirSync(this.folder).filter((name) => name.endsWith('.json') && !name.startsWith(this.prefix))
      : []
    const live = await Promise.all(
      names.map(async (name) => {
        const receipt = receiptSchema.safeParse(readJson(join(this.folder, name))).data
        if (!receipt) return []
        if (
          receipt.bootId === this.system.bootId &&
          (await this.system.find(receipt.pid))?.start === receipt.start
        )
          return [receipt]
        rmSync(join(this.folder, name), { force: true })
        return []
      }),
    )
    return live.flat()
  }

  close(): void {
    for (const sessionId of this.written.keys()) rmSync(this.pathOf(sessionId), { force: true })
    this.written.clear()
  }

  private pathOf(sessionId: string): string {
    return join(this.folder, `${this.prefix}${sessionId}.json`)
  }
}
