import { expect, test } from 'vitest'
import { leadOf, lookOf } from './describe'

const cutOff: any = { state: 'exited', outcome: 'interrupted', detail: 'Cut off when Muster quit' }
const shell: any = { state: 'idle', evidence: 'foreground' }
const agent: any = { state: 'idle', evidence: 'protocol' }

test('work that was cut off leads its task over a shell, until another agent is alive', () => {
  expect([lookOf(cutOff), lookOf({ ...cutOff, detail: undefined })]).toEqual(['interrupted', 'exited'])
  expect(leadOf([shell, cutOff])).toBe(cutOff)
  expect(leadOf([shell, cutOff, agent])).toBe(agent)
})
