import { expect, test, vi } from 'vitest'
import { sendStart } from './starts'

const called = vi.hoisted((): string[] => [])
vi.mock('@/ui/desktop', () => ({ isBrowser: false }))
vi.mock('@/engine/connection', () => ({
  engineOf: () => ({
    async call(method: string) {
      if (method.startsWith('backlog.')) throw new Error('No such method')
      called.push(method)
    },
  }),
}))

test('an engine without a backlog, which would start it at once, is not given a task that is to wait', async () => {
  const send = (task: object) => sendStart({ requestId: 'r', host: 'box', call: { task } } as any)
  await expect(send({ when: 'held' })).rejects.toThrow('No such method')
  await expect(send({ finish: 'land' })).rejects.toThrow('No such method')
  expect(called).toEqual([])
  await send({})
  expect(called).toEqual(['tasks.start'])
})
