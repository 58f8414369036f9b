import { expect, test, vi } from 'vitest'
import { sessionEntry, taskEntry } from './entries'
import type { Entry } from './entries'
import { agent, entry } from './entries.test-helper'
import { hasTrayHost } from './tray-host'
import { trayPicture } from './tray-picture'
import { traySummary, trayTemplate } from './tray-template'

const actions = {
  answer: vi.fn(),
  showInbox: vi.fn(),
  openLink: vi.fn(),
  quickLaunch: vi.fn(),
  open: vi.fn(),
  pauseBacklog: vi.fn(),
  resumeBacklog: vi.fn(),
  stopEverything: vi.fn(),
  quit: vi.fn(),
  callOffQuit: vi.fn(),
}
const labels = (needingYou: number, ...entries: Entry[]) =>
  trayTemplate({ entries, needingYou }, actions).flatMap(({ label }) => label ?? [])

test('the longest wait comes first, then news, then work, and what is over and has been seen is left out', () => {
  const stopped = agent({ state: 'exited' })
  expect(
    labels(
      2,
      entry('idle', 'idle'),
      entry('gone', 'landed', { agent: stopped }),
      entry('changed', 'review', { agent: stopped }),
      entry('busy', 'working', { unread: true }),
      entry('news', 'landed', { unread: true, agent: stopped }),
      entry('late', 'needs-you', { stageSince: 9, agent: undefined, sessions: [] }),
      entry('early', 'needs-you'),
    ).slice(0, -4),
  ).toEqual([
    '2 need you, 1 working',
    'Needs you: early · Agent',
    'Needs you: late',
    'Landed: news · Agent',
    'Working: busy · Agent',
    'To review: changed · Agent',
    'Idle: idle · Agent',
  ])
})

test('the menu is bounded, and a title stays one short line of text', () => {
  const many = Array.from({ length: 100 }, (_, index) => entry(`task ${index}`, 'idle'))
  const menu = labels(1, ...many, entry('a', 'needs-you', { title: `R&D\tCtrl+Q\n${'x'.repeat(200)}` }))
  expect(menu[1]).toMatch(/^Needs you: R&&D Ctrl\+Q x{28}… · Agent$/)
  expect(menu.slice(13)).toEqual([
    '89 More…',
    'Quick Launch…',
    'Open Muster',
    'Stop Everything',
    'Quit Muster',
  ])
})

test('without a task, a job in a shell is not work, but an agent started there is', () => {
  const moodOf = (more: object) =>
    traySummary({ entries: [sessionEntry(agent({ state: 'busy', ...more }))], needingYou: 0 }).mood
  expect(moodOf({ provider: 'shell' })).toBe('quiet')
  expect(moodOf({ provider: 'shell', guest: { exited: false } })).toBe('busy')
})

test('the menu says so while a stage may be out of date', () => {
  const linesFor = (stage: string, isStale: boolean) =>
    labels(0, taskEntry({ id: 'a', title: 'A', stage, changes: { isStale } }, [])).slice(1, -4)
  expect(linesFor('review', true)).toEqual(['Counting changes…', 'To review: A'])
  expect(linesFor('review', false)).toEqual(['To review: A'])
  expect(linesFor('working', true)).toEqual(['Working: A'])
})

test('a task of an engine that tells no stage is shown by its agent', () => {
  const older: any = { id: 'a', title: 'Old' }
  expect(labels(0, taskEntry(older, [agent({ state: 'busy' })]))[1]).toBe('Working: Old · Agent')
})

test('the three template images are black, so they differ by shape alone', () => {
  const pictures = (['quiet', 'busy', 'waiting'] as const).map((mood) => trayPicture(mood, true))
  expect(new Set(pictures.map((pixels) => pixels.toString('hex'))).size).toBe(3)
  expect(pictures.every((pixels) => pixels.every((byte, at) => at % 4 === 3 || byte === 0))).toBe(true)
})

test('the bus is asked with whichever tool answers, and no answer means no tray', async () => {
  const having = (answers: Record<string, string>) => async (command: string[]) =>
    answers[command[0] ?? ''] ?? Promise.reject(new Error('not found'))
  expect(await hasTrayHost('linux', having({ gdbus: '(true,)\n' }))).toBe(true)
  expect(await hasTrayHost('linux', having({ busctl: 'b true\n' }))).toBe(true)
  expect(await hasTrayHost('linux', having({ 'dbus-send': 'boolean false', busctl: 'b true' }))).toBe(false)
  expect(await hasTrayHost('linux', having({}))).toBe(false)
  expect(await hasTrayHost('win32', having({}))).toBe(true)
})

test.each([
  ['a short command', { command: 'make && make test' }, true],
  ['a long command', { command: `echo ${'x'.repeat(60)}` }, false],
  ['two lines', { command: 'true\nrm x' }, false],
  ['a hidden character', { command: 'r\u200bm x' }, false],
  ['a command with a diff', { command: 'make', diffs: [{ path: 'a', patch: '+b' }] }, false],
  ['a request that was cut', { command: 'make', isCut: true }, false],
  ['no command', {}, false],
])('whether the menu offers Allow for %s', (_, fields, isOffered) => {
  const options = ['allow', 'deny'].map((effect) => ({ id: effect, label: effect, effect }))
  const request: any = { id: 'r', sessionId: 'a', kind: 'approval', title: 'Run', options, ...fields }
  const [, item] = trayTemplate({ entries: [], needingYou: 1, requests: [request] }, actions)
  const offered = (item as any).submenu.flatMap(({ label, click }: any) => (click ? label : []))
  expect(offered).toEqual([...(isOffered ? ['allow'] : []), 'deny', 'Open in Muster…'])
})

test('the backlog is counted and not listed, and can be paused while something is queued', () => {
  function menu(when: Entry['when'], pause?: any) {
    const entries = [entry('busy', 'working'), entry('next', 'backlog', { when })]
    return trayTemplate({ entries, needingYou: 0, backlogs: [{ entries, pause }] }, actions)
      .flatMap(({ label }) => label ?? [])
      .filter((label) => /backlog/i.test(label))
  }
  expect(menu('held')).toEqual(['1 working, 1 in the backlog'])
  expect(menu('queued')).toEqual(['1 working, 1 in the backlog', 'Pause Backlog'])
  expect(menu('queued', { by: 'user' })).toEqual(['1 working, 1 in the backlog (paused)', 'Resume Backlog'])
})
