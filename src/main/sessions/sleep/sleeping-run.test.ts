import { expect, test, vi } from 'vitest'
import { Turns } from '../turns'
import { SleepingRun } from './sleeping-run'

test('one that is stopped while it falls asleep is no longer there to be woken', async () => {
  let end: (evidence: string) => void = () => undefined
  const ended = new Promise((resolve) => (end = resolve))
  const wake = vi.fn()
  const run = new SleepingRun({ state: 'idle' } as any, new Turns({}), { stop: () => ended } as any, wake)
  const stopped = run.stop()
  await run.input.obstacle('Go on')
  expect([run.status.state, wake.mock.calls]).toEqual(['stopping', []])
  end('clean')
  expect([await stopped, run.status.state]).toEqual(['clean', 'exited'])
})
