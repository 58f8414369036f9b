import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { noteKey, takeChange } from './bursts'
import { ResendingClient } from './resending'
import { useEngine } from './store'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.runAllTimers().useRealTimers())

const change = (host: string, state: string) =>
  takeChange(host, { type: 'session.updated', sessionId: host, session: { id: host, state } } as never)
const shown = (host: string) => useEngine.getState().sessions[host]?.state

test('another host’s change shows at once, and those close behind it together', () => {
  for (const state of ['busy', 'waiting', 'idle']) change('box', state)
  expect(shown('box')).toBe('busy')
  vi.advanceTimersByTime(100)
  expect(shown('box')).toBe('idle')
})

test('an answer brings what was held back, unless it is the answer to a key', async () => {
  const client = new ResendingClient(
    ({ id }: { id?: number }) => queueMicrotask(() => client.receive({ jsonrpc: '2.0', id, result: {} })),
    async () => undefined,
  )
  for (const state of ['busy', 'idle']) change('near', state)
  await client.call('terminal.write', { id: 'near', data: Uint8Array.of(120) })
  expect(shown('near')).toBe('busy')
  await client.call('sessions.interrupt', { id: 'near' })
  expect(shown('near')).toBe('idle')
})

test('a removal is not undone by a change that was held back', () => {
  for (const state of ['busy', 'idle']) change('gone', state)
  takeChange('gone', { type: 'session.removed', sessionId: 'gone' } as never)
  vi.runAllTimers()
  expect(shown('gone')).toBeUndefined()
})

test('it waits for the echo of a key, but not for a key that is held down', () => {
  noteKey()
  change('far', 'busy')
  change('local', 'busy')
  expect([shown('far'), shown('local')]).toEqual([undefined, 'busy'])
  vi.advanceTimersByTime(34)
  expect(shown('far')).toBe('busy')

  change('far', 'idle')
  for (let ms = 0; ms < 600; ms += 30) {
    noteKey()
    vi.advanceTimersByTime(30)
  }
  expect(shown('far')).toBe('idle')
})
