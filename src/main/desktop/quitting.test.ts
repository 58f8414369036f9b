import { expect, onTestFinished, test, vi } from 'vitest'
import type { Task } from '@shared/model'
import { isGettingOn, taskEntry } from './entries'
import type { Entry } from './entries'
import { agent, entry } from './entries.test-helper'
import { Quitting } from './quitting'

function withEntries(...first: Entry[]) {
  let entries = first
  const services = { entries: () => entries, ask: vi.fn(), shutDown: vi.fn() }
  const quitting = new Quitting(services)
  return {
    ...services,
    quitting,
    change: (...next: Entry[]) => {
      entries = next
      quitting.reconsider()
    },
    answer: (label: string) => {
      services.ask.mockImplementation(async ({ buttons }) => buttons.indexOf(label))
      return quitting.request()
    },
  }
}

test('idle agents, shell jobs and dev servers are stopped without a question', async () => {
  const sessions = [
    agent(),
    agent({ state: 'busy', provider: 'shell' }),
    agent({ state: 'busy', role: 'run' }),
  ]
  const { quitting, ask, shutDown } = withEntries(entry('a', 'review', { sessions }))
  await quitting.request()
  expect([ask.mock.calls.length, shutDown.mock.calls.length]).toEqual([0, 1])
})

test('a request, a silent agent and a landing are asked about, and Enter keeps them going', async () => {
  const { quitting, ask, shutDown } = withEntries(
    entry('Asks', 'needs-you', { agent: agent({ state: 'waiting' }) }),
    entry('Silent', 'idle', { agent: agent({ state: 'unknown' }) }),
    entry('Lands', 'working'),
    entry('Failed', 'needs-you'),
  )
  const choose = vi.fn()
  ask.mockImplementation(async ({ defaultId }) => defaultId)
  await quitting.request(async () => ({ label: 'Tray', choose }))
  expect(ask.mock.lastCall?.[0].detail).toMatch(/^Asks · Agent\nSilent · Agent\nLands · Agent\n\n/)
  await quitting.request()
  expect([choose.mock.calls.length, shutDown.mock.calls.length]).toEqual([1, 0])
})

test('a review is asked about, and keeps the machine awake', async () => {
  const reviewed = taskEntry({ id: 'a', title: 'Read', stage: 'review', reviewer: 'Codex' } as Task, [])
  const { answer, ask, shutDown } = withEntries(reviewed)
  await answer('Cancel')
  expect(ask.mock.lastCall?.[0].detail).toMatch(/^Read \(its review/)
  expect([shutDown.mock.calls.length, isGettingOn(reviewed)]).toEqual([0, true])
})

test('a quit at rest outwaits a gap between two pieces of work, and can be called off to the last', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { quitting, answer, change, shutDown } = withEntries(entry('a', 'working'))
  await answer('Quit When All Are at Rest')
  change(entry('a', 'review'))
  change(entry('a', 'working'))
  vi.runAllTimers()
  change(entry('a', 'review'))
  quitting.callOff()
  vi.runAllTimers()
  expect(shutDown).not.toHaveBeenCalled()

  change(entry('a', 'working'))
  await answer('Quit When All Are at Rest')
  change(entry('a', 'needs-you', { need: 'failed-turn' }))
  vi.runAllTimers()
  expect(shutDown).toHaveBeenCalledOnce()
})

test('there is one question at a time, and a shutdown withdraws it', async () => {
  const { quitting, ask, shutDown } = withEntries(entry('a', 'working'))
  ask.mockReturnValue(new Promise(() => undefined))
  void quitting.request()
  void quitting.request()
  await expect.poll(() => ask).toHaveBeenCalled()
  quitting.now()
  quitting.now()
  expect(ask.mock.calls.map(([{ signal }]) => signal.aborted)).toEqual([true])
  expect(shutDown).toHaveBeenCalledOnce()
})

test('between two queued tasks the machine stays awake and a quit at rest waits, unless nothing can start', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const queued = (more = {}, pause?: any) =>
    taskEntry({ id: 'b', stage: 'backlog', when: 'queued', ...more } as Task, [], { pause })
  const { answer, ask, change, shutDown } = withEntries(entry('a', 'working'), queued())
  await answer('Quit When All Are at Rest')
  expect(ask.mock.lastCall?.[0].detail).toMatch(
    /^a · Agent\n1 task queued\n\n.*\n\nQuitting pauses the backlog/,
  )
  change(entry('a', 'landed'), queued())
  vi.runAllTimers()
  expect([shutDown.mock.calls.length, isGettingOn(queued())]).toEqual([0, true])

  const halted = [queued({ isStuck: true }), queued({}, { by: 'user' })]
  change(...halted)
  vi.runAllTimers()
  expect([shutDown.mock.calls.length, halted.some(isGettingOn)]).toEqual([1, false])
})
