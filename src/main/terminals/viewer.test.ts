import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { FRAME_MS, Viewer, WINDOW_BYTES } from './viewer'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

async function openViewer(how: 'sync' | 'glance' = 'sync') {
  const link = { sent: [] as string[], isCongested: false }
  const screen =
    (name: string) =>
    ({ rows }: { rows: number }) =>
      link.sent.push(`${name} ${rows === Infinity ? 'full' : 'screen'}`)
  const viewer = new Viewer(
    {
      opened: screen('opened'),
      resync: screen('resync'),
      data: () => link.sent.push('data'),
      exited: () => link.sent.push('exited'),
      isCongested: () => link.isCongested,
    },
    async (rows) => ({ cols: 80, rows, snapshot: new Uint8Array() }),
    () => undefined,
  )
  await viewer[how]()
  return { viewer, link }
}

const flood = new Uint8Array(WINDOW_BYTES)

test('a viewer that acknowledges gets the whole stream', async () => {
  const { viewer, link } = await openViewer()
  for (let round = 0; round < 3; round++) {
    viewer.output(flood)
    viewer.acknowledge(flood.length)
  }
  expect(link.sent).toEqual(['opened full', 'data', 'data', 'data'])
})

test('one that falls behind gets a screen a frame and one at a lull, then everything, then the stream', async () => {
  const { viewer, link } = await openViewer()
  viewer.output(flood)
  viewer.output(flood)
  for (let ms = 0; ms < 2 * FRAME_MS; ms++) {
    viewer.output(flood)
    await vi.advanceTimersByTimeAsync(1)
  }
  expect(link.sent.splice(0)).toEqual(['opened full', 'data', 'resync screen', 'resync screen'])
  await vi.advanceTimersByTimeAsync(FRAME_MS / 4)
  expect(link.sent.splice(0)).toEqual(['resync screen'])
  await vi.advanceTimersByTimeAsync(FRAME_MS)
  viewer.output(Uint8Array.of(1))
  expect(link.sent).toEqual(['resync full', 'data'])
})

test('one that wants the screen first gets its scrollback next', async () => {
  const { viewer, link } = await openViewer('glance')
  await vi.advanceTimersByTimeAsync(FRAME_MS)
  viewer.output(Uint8Array.of(1))
  expect(link.sent).toEqual(['opened screen', 'resync full', 'data'])
})

test('nothing is queued for a congested link, and the exit follows the last screen', async () => {
  const { viewer, link } = await openViewer()
  link.isCongested = true
  viewer.output(Uint8Array.of(1))
  viewer.finish({ code: 0, signal: null })
  await vi.advanceTimersByTimeAsync(100 * FRAME_MS)
  expect(link.sent).toEqual(['opened full'])
  link.isCongested = false
  await vi.advanceTimersByTimeAsync(FRAME_MS)
  expect(link.sent).toEqual(['opened full', 'resync full', 'exited'])
  expect(vi.getTimerCount()).toBe(0)
})
