import { expect, test, vi } from 'vitest'
import { hasTrayHost } from './tray-host'
import { trayPicture } from './tray-picture'
import { traySummary, trayTemplate } from './tray-template'

const member = (id: string, state: string, more = {}): any => ({
  id,
  title: id,
  name: 'Agent',
  provider: 'agent',
  state,
  since: 1,
  ...more,
})
const actions = {
  answer: vi.fn(),
  showInbox: vi.fn(),
  showSession: vi.fn(),
  quickLaunch: vi.fn(),
  open: vi.fn(),
  quit: vi.fn(),
}
const labels = (...members: any[]) => trayTemplate({ members }, actions).flatMap(({ label }) => label ?? [])

test('the longest wait comes first, then news, then work, and what has ended and been seen is left out', () => {
  expect(
    labels(
      member('idle', 'idle'),
      member('gone', 'exited'),
      member('busy', 'busy', { unread: true }),
      member('news', 'exited', { unread: true, outcome: 'failed' }),
      member('late', 'waiting', { since: 9 }),
      member('early', 'waiting'),
    ).slice(0, -4),
  ).toEqual([
    '2 need you, 1 working',
    'Needs you: early · Agent',
    'Needs you: late · Agent',
    'Failed: news · Agent',
    'Working: busy · Agent',
    'Idle: idle · Agent',
  ])
})

test('the menu is bounded, and a title stays one short line of text', () => {
  const many = Array.from({ length: 100 }, (_, index) => member(`task ${index}`, 'idle'))
  const menu = labels(...many, member('a', 'waiting', { title: `R&D\tCtrl+Q\n${'x'.repeat(200)}` }))
  expect(menu[1]).toMatch(/^Needs you: R&&D Ctrl\+Q x{28}… · Agent$/)
  expect(menu.slice(13)).toEqual([
    '89 More…',
    'Quick Launch…',
    'Open Muster',
    'Stop Everything',
    'Quit Muster',
  ])
})

test('a job in a shell is not an agent at work, but an agent started there is', () => {
  const moodOf = (more: object) => traySummary([member('a', 'busy', more)]).mood
  expect(moodOf({ provider: 'shell' })).toBe('quiet')
  expect(moodOf({ role: 'run' })).toBe('quiet')
  expect(moodOf({ provider: 'shell', guest: { exited: false } })).toBe('busy')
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
  const [, item] = trayTemplate({ members: [member('a', 'waiting')], requests: [request] }, actions)
  const offered = (item as any).submenu.flatMap(({ label, click }: any) => (click ? label : []))
  expect(offered).toEqual([...(isOffered ? ['allow'] : []), 'deny', 'Open in Inbox…'])
})
