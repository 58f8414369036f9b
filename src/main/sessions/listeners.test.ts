import { expect, test } from 'vitest'
import type { ProcessInfo } from '../processes/system'
import { isAgentItself, listenersOf } from './listeners'

const ENGINE = 1
const info = (pid: number, ppid: number, command: string): ProcessInfo => ({
  pid,
  ppid,
  start: 0,
  name: command,
  argv: () => command.split(' '),
  marker: () => undefined,
})

test('an agent and the program behind its launcher are no servers, but its tools are', () => {
  const members = [
    info(2, ENGINE, 'node opencode --port 4096'),
    info(3, 2, 'opencode-x64 --port 4096'),
    info(4, 2, 'vite'),
    info(5, 3, 'vite --port 4096'),
  ]
  const own = (session?: object) =>
    members.filter((one) => isAgentItself(one, members, session as never, ENGINE)).map(({ pid }) => pid)
  expect(own({ provider: 'opencode' })).toEqual([2, 3])
  for (const session of [{ provider: 'custom' }, { provider: 'shell' }, undefined])
    expect(own(session)).toEqual([])
})

test('each port is listed once, the task’s own range first', () => {
  const ports: [number, number][] = [
    [2, 9229],
    [2, 12_001],
    [3, 12_001],
    [3, 3000],
    [3, 3000],
    [4, 80],
  ]
  expect(listenersOf([info(2, 1, 'a'), info(3, 2, 'b')], ports, { first: 12_000, last: 12_009 })).toEqual([
    { port: 12_001, pid: 2, name: 'a' },
    { port: 3000, pid: 3, name: 'b' },
    { port: 9229, pid: 2, name: 'a' },
  ])
})
