import { expect, test } from 'vitest'
import { parseTaskList } from '@shared/task-list'
import { parseSince } from './arguments'
import { taskCandidates, fits } from './completions/values'
import { outcomeOf } from './outcome'
import { asPlanned } from './proposal'
import { formatPlan } from './queueing'
import { formatReport } from './report'

const NOW = new Date(2030, 2, 10, 8).getTime()

test.each([
  ['12h', NOW - 12 * 3600_000],
  [' 1.5D ', NOW - 36 * 3600_000],
  ['2030-03-09', new Date(2030, 2, 9).getTime()],
  ['2030-03-09 18:30', new Date(2030, 2, 9, 18, 30).getTime()],
  ['2030-03-09T01:00:00+02:00', Date.UTC(2030, 2, 8, 23)],
  ['9999w', 0],
])('--since %s', (text, at) => expect(parseSince(text, NOW)).toBe(at))

test.each(['12', '01/02/2030', '2030-02-31', '2030-13-01', '2030-01-01 25:00', '2031-01-01', ''])(
  '--since "%s" is refused',
  (text) => expect(() => parseSince(text, NOW)).toThrow(/Give a span|future/),
)

test.each([
  ['landed', { stage: 'landed', finish: 'land' }, undefined],
  ['ready to review', { stage: 'review', finish: 'review' }, undefined],
  ['asking', { stage: 'needs-you', need: 'request', finish: 'review' }, undefined],
  ['asking before its landing', { stage: 'needs-you', need: 'request', finish: 'land' }, 'notLanded'],
  ['unchanged', { stage: 'idle', finish: 'land' }, 'notLanded'],
  ['without its pull request', { stage: 'idle', finish: 'pull-request' }, 'failed'],
  ['failing its check', { stage: 'needs-you', need: 'failed-check', finish: 'review' }, 'failed'],
  ['cut off', { stage: 'needs-you', need: 'cut-off', finish: 'land' }, 'turnUnfinished'],
  ['held', { stage: 'backlog', when: 'held', isStuck: true }, 'notReached'],
  ['archived unstarted', { stage: 'idle', when: 'queued' }, 'notReached'],
  ['still queued', { stage: 'backlog', when: 'queued' }, 'timeout'],
])('a wait on a task that is %s', (_, task: any, exit) => expect(outcomeOf(task, {}).exit).toBe(exit))

test('a plan shows what comes after what, as text', () => {
  const list = parseTaskList('Use pnpm.\n\n- Schema\x1b[2J\n  - API\n- [x] Done\n- Docs')
  expect(formatPlan(list, { finish: 'land', after: ['Base'] }).split('\n')).toEqual([
    '3 tasks to queue, after "Base":',
    '  1  Schema [2J',
    '  2    API  (after 1)',
    '  3  Docs',
    'Each prompt ends with: Use pnpm.',
    'Left out: 1 ticked item.',
    'Each lands by itself, past the project’s check.',
  ])
})

test('a report begins with what needs the user, and each line names its own evidence', () => {
  const receipt = (commit: string) => ({
    commit,
    base: 'main',
    commits: 1,
    size: { files: 2, added: 3, removed: 4 },
  })
  const lines: any[] = [
    {
      taskId: 'aaaa',
      title: 'Twice',
      outcome: 'landed',
      receipt: receipt('c1'),
      workMs: 3_599_000,
      tokens: 12_345,
    },
    { taskId: 'aaaa', title: 'Twice', outcome: 'landed', receipt: { ...receipt('c2'), check: {} } },
    { taskId: 'bbbb', title: 'Odd\nLanded (9)', outcome: 'needs-you', text: 'It\r\nfailed.' },
  ]
  expect(formatReport({ since: NOW, until: NOW, lines }, []).split('\n')).toEqual([
    'Since 2030-03-10 08:00: 2 tasks, 1h 0m, 12K tokens',
    '',
    'Needs you (1)',
    '  Odd Landed (9)                     muster timeline bbbb',
    '    It failed.',
    '',
    'Landed (2)',
    '  Twice           1h 0m, 12K tokens  muster diff aaaa --commit c1',
    '    c1 on main: 1 commit, 2 files, +3 -4, no check',
    '  Twice                              muster diff aaaa --landed',
    '    c2 on main: 1 commit, 2 files, +3 -4, check passed',
  ])
})

test('a proposed task waits for others by key or by position', () => {
  const plan = (...tasks: object[]) =>
    asPlanned(tasks.map((more) => ({ title: 'T', prompt: 'P', ...more }))).map(({ afterItems }) => afterItems)
  expect(plan({}, { key: '1' }, { after: [1, '1', '2'] })).toEqual([[], [], [0, 1, 1]])
  for (const other of [0, 2, 'nope', '']) expect(() => plan({ after: [other] })).toThrow('neither a key')
  expect(() => plan({ key: 'a' }, { key: 'a' })).toThrow('Two tasks have the key "a"')
})

test('a task that has not started is offered only to commands that can use it, and its title still counts', () => {
  const tasks: any[] = [
    { id: 'waits', title: 'Twin', stage: 'backlog' },
    { id: 'works', title: 'Twin', stage: 'working' },
  ]
  const offered = (command: string, name = 'task') =>
    taskCandidates(tasks, 'linux', (task) => fits(task, { command, name })).map(({ value }) => value)
  expect([offered('send'), offered('edit', '--before'), offered('new', '--after')]).toEqual([
    ['works'],
    ['waits'],
    ['waits', 'works'],
  ])
})
