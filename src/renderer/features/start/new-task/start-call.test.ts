import { expect, test, vi } from 'vitest'
import { batchOfList, depthsOf } from './batch'
import { planOf } from './plan'
import { startCallOf } from './start-call'

vi.mock('@/ui/desktop', () => ({ isBrowser: false }))
vi.mock('@/shell/layout/pane-controls', () => ({ lastPaneSize: () => ({}) }))

const project: any = { id: 'p', host: 'local', isGit: true }
const provider = { id: 'stub', kind: 'agent', installed: true }
const launchers: any[] = [{ id: 'stub', provider, params: { provider: 'stub' } }]
/** As a version without a backlog stored it. */
const older = { prompt: 'Do it', title: '', command: '', rivals: [], models: {}, usualPermissions: {} }
const plan = (draft: object, awaited: any[] = []) =>
  planOf({ ...older, imagesKey: '', ...draft }, project, launchers, awaited)
const usualCall = (draft: object, awaited: any[] = []): any => {
  const planned = plan(draft, awaited)
  return JSON.parse(JSON.stringify(startCallOf(planned, planned.usualWhen, false)))
}
const LIST = 'Use tabs.\n\n- One\n  - Two\n    in detail\n    - Three\n- [x] Done\n- Four'

test('Enter starts a task, unless it waits for one on its own host', () => {
  expect(Object.keys(usualCall({}).task)).toEqual([
    'projectId',
    'title',
    'skipSetup',
    'provider',
    'mode',
    'prompt',
  ])
  expect(usualCall({ finish: 'land' }, [{ id: 'a', host: 'local' }]).task).toMatchObject({
    when: 'queued',
    after: ['a'],
    finish: 'land',
  })
  expect(plan({}, [{ id: 'a', host: 'box' }]).usualWhen).toBe('now')
  expect(plan({ finish: 'land', checkout: { projectId: 'p', kind: 'folder' } }).finish).toBeUndefined()
  expect(() => startCallOf(plan({ prompt: ' ' }), 'held', false)).toThrow('needs a prompt')
})

test('a race cannot wait, and has no finish', () => {
  const race = { rivals: [{ launcher: 'stub', model: '' }], finish: 'land' }
  expect(() => startCallOf(plan(race), 'queued', false)).toThrow('A race cannot wait')
  expect(plan(race).finish).toBeUndefined()
  expect(plan(race, [{ id: 'a', host: 'local' }]).rivals).toEqual([])
})

test('a list is one prompt until it is chosen to be several', () => {
  expect(usualCall({ prompt: LIST }).task.prompt).toBe(LIST)
  const { batch } = usualCall({
    prompt: LIST,
    isList: true,
    checkout: { projectId: 'p', kind: 'branch', name: 'x' },
  })
  expect([batch.when, batch.base]).toEqual(['queued', undefined])
  expect(batch.tasks.slice(0, 2)).toEqual([
    { prompt: 'One\n\nUse tabs.', afterItems: [] },
    { prompt: 'Two\nin detail\n\nUse tabs.', afterItems: [0] },
  ])
  const { items = [], done } = batchOfList(LIST) ?? {}
  expect([depthsOf(items), items[1]?.text, done]).toEqual([[0, 1, 2, 0], 'Two\nin detail', 1])
  expect(batchOfList('- One\n- [x] Done')).toBeUndefined()
  expect(() => usualCall({ prompt: '- a\n'.repeat(1001), isList: true })).toThrow('1000 tasks at most')
})

test('several issues make a task each, in their own project only', () => {
  const issues = (projectId: string) =>
    [1, 2].map((number) => ({
      projectId,
      issue: { kind: 'issue', number },
      title: `T${number}`,
      prompt: `> ${number}`,
    }))
  expect(usualCall({ issues: issues('p') }).batch.tasks).toEqual([
    { title: 'T1', prompt: 'Do it\n\n> 1', afterItems: [] },
    { title: 'T2', prompt: 'Do it\n\n> 2', afterItems: [] },
  ])
  expect(plan({ issues: issues('other') }).batch).toBeUndefined()
})
