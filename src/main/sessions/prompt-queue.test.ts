import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Emitter } from '@shared/emitter'
import { Store } from '../store/store'
import { PromptQueue } from './prompt-queue'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** A queue in front of an agent that takes one prompt a turn. */
function rig(handover: () => Promise<any> = async () => 'confirmed') {
  const store = new Store(':memory:')
  store.sessions.put({ id: 's' } as any)
  const agent = { isBusy: false, got: [] as string[], changed: new Emitter() }
  const boot = () => {
    const queue = new PromptQueue(store, { images: () => new Map() as any }, (line) =>
      expect.unreachable(line),
    )
    queue.attach('s', {
      obstacle: () => (agent.isBusy ? 'Waits for this turn to end' : undefined),
      onChange: (listener) => agent.changed.on(listener),
      deliver: ({ text }) => ((agent.isBusy = true), agent.got.push(text), queue.turnBegan('s'), handover()),
    })
    return queue
  }
  const own = {
    agent,
    store,
    queue: boot(),
    listed: () => (store.sessions.get('s').queue ?? []).map(({ preview, status }) => `${preview} ${status}`),
    add: async (...texts: string[]) => {
      for (const text of texts) void own.queue.add('s', text)
      await vi.advanceTimersByTimeAsync(0)
    },
    end: async (outcome: any) => {
      own.queue.turnEnded('s', outcome)
      agent.isBusy = false
      agent.changed.emit()
      await vi.advanceTimersByTimeAsync(0)
    },
    restart: () => (own.queue.close(), (own.queue = boot())),
  }
  return own
}

test.for(['failed', 'interrupted', 'cut-off'])(
  'after a turn is %s the queue pauses, and a new prompt does not wait behind it',
  async (outcome) => {
    const { agent, queue, add, end, listed } = rig()
    await add('one', 'two', 'three')
    await end(outcome)
    expect([listed(), queue.ofLastTurn('s')?.text]).toEqual([
      ['two paused', 'three paused'],
      outcome === 'interrupted' ? undefined : 'one',
    ])
    await add('new')
    await end('done')
    expect(agent.got).toEqual(['one', 'new'])
    queue.release('s')
    await end('done')
    expect(agent.got).toEqual(['one', 'new', 'two', 'three'])
  },
)

test('a caller is not kept waiting by an agent that never reads, and a restart does not send that prompt again', async () => {
  const own = rig(() => new Promise(() => undefined))
  const answer = own.queue.add('s', 'one')
  await vi.advanceTimersByTimeAsync(25_000)
  expect((await answer).delivery).toBe('unconfirmed')
  own.restart()
  await own.end('done')
  expect([own.agent.got, own.listed()]).toEqual([['one'], ['one unconfirmed']])
})

test('no prompt is lost or sent twice, and none goes into a turn that did not finish', async () => {
  const action = fc.constantFrom('add', 'add', 'done', 'failed', 'interrupted', 'release', 'restart')
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 25, size: 'max' }), async (actions) => {
      const own = rig()
      const added: string[] = []
      for (const one of actions) {
        const before = own.agent.got.length
        if (one === 'add') await own.add(added[added.push(`prompt ${added.length}`) - 1] ?? '')
        else if (one === 'release') own.queue.release('s')
        else if (one === 'restart') own.restart()
        else await own.end(one)
        await vi.advanceTimersByTimeAsync(0)
        if (one === 'failed' || one === 'interrupted') expect(own.agent.got).toHaveLength(before)
      }
      own.queue.release('s')
      for (let count = 0; count <= added.length; count++) await own.end('done')
      expect([own.agent.got.toSorted(), own.listed()]).toEqual([added.toSorted(), []])
      own.store.close()
    }),
    { numRuns: 50 },
  )
})
