import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { MusterError } from '@shared/errors'
import type { Draft } from '@shared/file-contract'
import { FileBuffer, isOvertaken, textOf } from './buffer'
import type { Unsent } from './buffer'
import { saveEach } from './save-all'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** The engine's side of one file. A text is its own version. */
class Host {
  disk = 'start'
  draft: Draft | undefined

  handle(method: string, { text, version, draft, replaces }: any): unknown {
    if (method === 'files.read') return { text: this.disk, version: this.disk }
    if (method === 'drafts.get') return { draft: this.draft }
    const isBehind =
      method === 'files.write' ? version !== this.disk : this.draft && !replaces.includes(this.draft.revision)
    if (isBehind) throw new MusterError('conflict', 'Behind.')
    if (method === 'files.write') return { version: (this.disk = text) }
    this.draft = draft
    return {}
  }
}

/** Its calls arrive, and are answered, in order but only when told to. */
class Window {
  buffer: FileBuffer
  unsent: Unsent | undefined
  private steps: { advance: () => void; lose: () => void }[] = []

  constructor(private readonly host: Host) {
    this.buffer = this.open()
  }

  async advance(): Promise<void> {
    this.steps.shift()?.advance()
    await vi.advanceTimersByTimeAsync(0)
  }

  async loseLink(): Promise<void> {
    for (const { lose } of this.steps.splice(0)) lose()
    await vi.advanceTimersByTimeAsync(0)
  }

  async settle(): Promise<void> {
    void this.buffer.refresh()
    await vi.advanceTimersByTimeAsync(0)
    while (this.steps.length > 0) await this.advance()
  }

  reload(): void {
    const unsent = this.unsent && { ...this.unsent, original: undefined }
    this.buffer.end()
    this.steps = []
    this.buffer = this.open(unsent)
  }

  private open(unsent?: Unsent): FileBuffer {
    const call = (method: string, params: object) =>
      new Promise<any>((resolve, reject) => {
        const lose = () => reject(new MusterError('failed', 'Lost.'))
        const arrive = () => {
          const answer = (async () => this.host.handle(method, params))()
          answer.catch(() => undefined)
          this.steps.push({ advance: () => resolve(answer), lose })
        }
        this.steps.push({ advance: arrive, lose })
      })
    const noteUnsent = (now: Unsent | undefined) => void (this.unsent = now)
    return new FileBuffer({ taskId: 'task', path: 'a', engine: () => ({ call }), noteUnsent }, unsent)
  }
}

test('no order of typing, saving, an agent’s edits, lost links and reloads in two windows loses a word', async () => {
  const kinds = [
    'type',
    'type',
    'save',
    'agent',
    'refresh',
    'lose',
    'reload',
    'advance',
    'advance',
    'advance',
    'settle',
  ]
  const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.boolean()), { maxLength: 40, size: 'max' })
  await fc.assert(
    fc.asyncProperty(steps, async (all) => {
      vi.clearAllTimers()
      const host = new Host()
      const windows = [new Window(host), new Window(host)] as const
      const [typed, agents]: [string[], string[]] = [[], []]
      for (const window of windows) await window.settle()

      for (const [index, [kind, isFirst]] of all.entries()) {
        const window = windows[isFirst ? 0 : 1]
        const { buffer } = window
        const word = `<${index}>`
        if (kind === 'type' && (buffer.state.disk ?? buffer.state.edit)) {
          buffer.type(textOf(buffer.state) + word)
          typed.push(word)
        }
        if (kind === 'agent') host.disk += agents[agents.push(word) - 1]
        if (kind === 'save') void buffer.save().catch(() => undefined)
        if (kind === 'refresh') void buffer.refresh()
        if (kind === 'reload') window.reload()
        if (kind === 'lose') await window.loseLink()
        if (kind === 'settle') await window.settle()
        if (kind === 'advance') await window.advance()
        await vi.advanceTimersByTimeAsync(0)
      }
      for (const window of [...windows, ...windows]) await window.settle()

      const stored = [host.disk, host.draft?.text, ...windows.map(({ unsent }) => unsent?.text)].join()
      for (const word of agents) expect(host.disk).toContain(word)
      for (const word of typed) expect(stored).toContain(word)
      for (const { buffer } of windows)
        if (!buffer.state.rival) expect(textOf(buffer.state)).toBe(host.draft?.text ?? host.disk)
    }),
    { numRuns: process.env.MUSTER_TEST_FULL ? 3000 : 150 },
  )
})

test('two windows that typed at once see both texts, and then agree on the one that is chosen', async () => {
  const host = new Host()
  const [first, second] = [new Window(host), new Window(host)]
  for (const window of [first, second]) await window.settle()
  first.buffer.type('first')
  second.buffer.type('second')
  for (const window of [first, second]) await window.settle()
  expect(second.buffer.state).toMatchObject({ edit: { text: 'second' }, rival: { text: 'first' } })
  expect(await second.buffer.save()).toBe(false)

  second.buffer.settleRivalry('mine')
  for (const window of [second, first]) await window.settle()
  expect([textOf(first.buffer.state), host.draft?.text, second.unsent]).toEqual([
    'second',
    'second',
    undefined,
  ])

  host.disk = 'agent'
  await first.settle()
  expect(isOvertaken(first.buffer.state)).toBe(true)
  first.buffer.discard()
  for (const window of [first, second]) await window.settle()
  expect([textOf(second.buffer.state), host.draft]).toEqual(['agent', undefined])
})

test('a save that is asked for during another follows it', async () => {
  const host = new Host()
  const window = new Window(host)
  await window.settle()
  const saves = ['one', 'one two'].map((text) => {
    window.buffer.type(text)
    return window.buffer.save()
  })
  await window.settle()
  expect([await Promise.all(saves), host.disk, host.draft]).toEqual([[true, true], 'one two', undefined])
})

test('saving all takes edits that this window has not seen, and names those that an agent has overtaken', async () => {
  const hosts = { overtaken: new Host(), plain: new Host() }
  for (const host of Object.values(hosts)) host.draft = { revision: 'r', text: 'mine', version: 'start' }
  hosts.overtaken.disk = 'agent'
  const windows = { overtaken: new Window(hosts.overtaken), plain: new Window(hosts.plain) }
  const saved: string[] = []
  const outcome = saveEach(
    Object.keys(windows),
    (path) => windows[path as keyof typeof windows].buffer,
    (path) => saved.push(path),
  ).catch((error: Error) => error.message)
  for (const window of Object.values(windows)) await window.settle()

  expect(await outcome).toBe('overtaken changed while you were editing. Open it to choose what to keep.')
  expect(saved).toEqual(['plain'])
  expect(hosts).toMatchObject({
    overtaken: { disk: 'agent', draft: { text: 'mine' } },
    plain: { disk: 'mine', draft: undefined },
  })
})

test.each(['start', 'agent'])(
  'an edit that was unsent at a reload can still be merged, with %s on the disk',
  async (disk) => {
    const host = new Host()
    const window = new Window(host)
    await window.settle()
    window.buffer.type('one')
    await window.settle()
    window.buffer.type('one two')
    host.disk = disk
    window.reload()
    await window.settle()
    expect(window.buffer.state.edit).toMatchObject({ text: 'one two', original: 'start' })
    expect(window.unsent).toBeUndefined()
  },
)
