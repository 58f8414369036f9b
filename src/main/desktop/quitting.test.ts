import { expect, test, vi } from 'vitest'
import { Quitting } from './quitting'

function withSessions(...sessions: object[]) {
  const members = (): any => sessions.map((session) => ({ name: 'Agent', provider: 'agent', ...session }))
  const services = { members, ask: vi.fn(), shutDown: vi.fn() }
  return { ...services, quitting: new Quitting(services) }
}

test('idle agents and shell jobs are stopped without a question', async () => {
  const { quitting, ask, shutDown } = withSessions({ state: 'idle' }, { state: 'busy', provider: 'shell' })
  await quitting.request()
  expect([ask.mock.calls.length, shutDown.mock.calls.length]).toEqual([0, 1])
})

test('minimising keeps the agents, and is what Enter does', async () => {
  const { quitting, ask, shutDown } = withSessions({ state: 'waiting' }, { state: 'unknown' })
  const minimise = vi.fn()
  ask.mockImplementation(async ({ defaultId }) => defaultId)
  await quitting.request(minimise)
  expect(ask.mock.lastCall?.[0].message).toBe('Quit and stop 2 agents?')
  expect([minimise.mock.calls.length, shutDown.mock.calls.length]).toEqual([1, 0])
})

test('there is one question at a time, and a shutdown withdraws it', () => {
  const { quitting, ask, shutDown } = withSessions({ state: 'busy' })
  ask.mockReturnValue(new Promise(() => undefined))
  void quitting.request()
  void quitting.request()
  quitting.now()
  quitting.now()
  expect(ask.mock.calls.map(([{ signal }]) => signal.aborted)).toEqual([true])
  expect(shutDown).toHaveBeenCalledOnce()
})
