import { expect, test } from 'vitest'
import { ableHosts, backlogOf, byRank } from './backlog'

const host = (backlog?: object, isConnected = true) => ({
  isConnected,
  backlog,
  settingsFile: { settings: { maxWorking: 4 } },
})

test('only hosts on which tasks wait count, and one that is lost or too old is left out', () => {
  const state: any = {
    hosts: {
      local: host({}),
      paused: host({ pause: {} }),
      unused: host({}),
      old: host(),
      lost: host({ pause: {} }, false),
    },
    tasks: [
      ...['local', 'paused'].map((name) => ({ host: name, stage: 'backlog' })),
      ...['local', 'unused', 'old'].map((name) => ({ host: name, stage: 'working' })),
    ],
  }
  expect(ableHosts(state)).toEqual(['local', 'paused', 'unused'])
  expect(backlogOf(state)).toEqual({
    waiting: 2,
    running: ['local'],
    paused: ['paused'],
    working: 1,
    slots: 8,
  })
})

test('the orders of two hosts are not mixed', () => {
  const tasks: any[] = ['box 1', 'local 3', 'zed 0', 'local 2', 'box 0'].map((id) => ({
    id,
    host: id.split(' ')[0],
    rank: Number(id.at(-1)),
  }))
  expect(tasks.sort(byRank).map(({ id }) => id)).toEqual(['local 2', 'local 3', 'box 0', 'box 1', 'zed 0'])
})
