import { existsSync, linkSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import type { Task } from '@shared/model'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { joinHost, watchHosts } from '../support/peers'
import { CORE_AGENTS } from '../support/real-agents'
import { commandHost } from '../support/ssh'
import { until } from '../support/until'
import { ROOT, isWindows } from '../support/world'
import type { World } from '../support/world'

const SLOW = { tags: ['slow'] }
const FILES = {
  'README.md': '# Example\n',
  '.gitignore': '.env\n',
  'auth.ts': 'one\ntwo\nthree\n',
  'other.ts': 'same\n',
}
const verdict = (...findings: object[]) => JSON.stringify({ summary: 'Mostly fine.', findings })

function installMeddler(world: World, reply = verdict()): void {
  world.nodeProgram('gemini', join(ROOT, 'e2e/support/reviewer-acp.cjs'))
  world.write('home/reply', reply)
}

async function changedTask(
  engine: TestEngine,
  repository = engine.world.repository('api', FILES),
): Promise<Task> {
  const task = await engine.task(repository)
  writeFileSync(join(task.path, 'auth.ts'), 'one\n2\nthree\nfour\n')
  return task
}

const ended = (engine: Pick<TestEngine, 'call'>, { id: taskId }: Task) =>
  until(async () => {
    const { reviews, findings } = await engine.call('reviews.list', { taskId })
    const review = reviews.at(-1)
    return review && review.state !== 'running' && { review, findings }
  })

async function reviewed(engine: Pick<TestEngine, 'call'>, task: Task, params: object = {}) {
  await engine.call('reviews.start', { taskId: task.id, provider: 'gemini', ...params })
  return ended(engine, task)
}

async function held(engine: TestEngine, task: Task): Promise<void> {
  engine.world.write('home/hold', '')
  await engine.call('reviews.start', { taskId: task.id, provider: 'gemini' })
  await until(
    async () =>
      (await engine.call('reviews.list', { taskId: task.id })).reviews.at(-1)?.detail === 'Read auth.ts',
  )
}

const underWay = async (engine: TestEngine) => [
  (await engine.call('engine.status', {})).holdingUp,
  (await engine.call('tasks.list', {})).tasks[0]?.reviewer,
]

function leftovers(world: World): string[] {
  const copies = join(world.data, 'reviews')
  return [
    ...(existsSync(copies) ? readdirSync(copies) : []),
    ...world.processes().flatMap(({ command }) => (/gemini|7017|claude|codex/.test(command) ? command : [])),
  ]
}

test('a reviewer that writes changes nothing, and its findings are placed, decided on and kept through a restart', async ({
  world,
}) => {
  installMeddler(
    world,
    verdict(
      { path: 'files/auth.ts', line: 4, severity: 'high', text: 'Why four?' },
      { path: 'auth.ts', line: 2, removed: true, text: 'This was right.' },
      { path: 'other.ts', line: 1, text: 'Not in the diff.' },
      { path: 'auth.ts', line: 99, text: 'Past the end.' },
      { path: '../../../../home/reply', line: 1, text: 'Outside the copy.' },
      { text: 'No tests.' },
    ),
  )
  world.settings({ delegation: true })
  const first = await TestEngine.start(world)
  const task = await changedTask(first)
  writeFileSync(join(task.path, '.env'), 'SECRET=1\n')
  ;(isWindows ? linkSync : symlinkSync)(join(task.path, 'auth.ts'), join(task.path, 'link'))
  const state = async () => [
    (await first.call('review.changes', { taskId: task.id })).to,
    world.git(task.path, 'for-each-ref'),
    world.git(task.path, 'count-objects'),
    world.git(task.path, 'worktree', 'list'),
  ]
  const before = await state()

  const { review, findings } = await reviewed(first, task, { focus: 'The numbers' })
  expect(review).toMatchObject({
    state: 'done',
    found: 6,
    summary: 'Mostly fine.',
    notes: ['It was not allowed: git push.'],
  })
  expect(findings.map(({ path, spot }) => [path, spot?.code, spot?.isRemoved])).toEqual([
    ['auth.ts', 'four', false],
    ['auth.ts', 'two', true],
    ['other.ts', 'same', false],
    ['auth.ts', undefined, undefined],
    ['../../../../home/reply', undefined, undefined],
    [undefined, undefined, undefined],
  ])
  const seen = JSON.parse(world.read('home/seen'))
  expect(seen).toMatchObject({ mode: 'plan', answer: 'reject_once', mcpServers: [] })
  expect(seen.files).toEqual([
    'changes.diff',
    'files',
    ...['.gitignore', 'README.md', 'auth.ts', 'link', 'other.ts'].map((name) => `files/${name}`),
  ])
  expect(seen.prompt).toMatch(/ 2 -two\n +2 \+2\n.*The numbers$/s)
  expect(JSON.stringify([seen.cwd, seen.env])).not.toContain(task.path)
  expect([await state(), leftovers(world)]).toEqual([before, []])

  // It never was the task's agent.
  expect((await first.call('sessions.list', {})).sessions).toEqual([])
  expect((await first.call('checkpoints.list', { taskId: task.id })).checkpoints).toEqual([])
  expect(first.latest(task)?.lastReply).toBeUndefined()
  await expect(first.call('tasks.prompt', { id: task.id, text: 'Hello' })).rejects.toThrow(/agent/)

  const [kept = '', dropped = ''] = findings.map(({ id }) => id)
  await first.call('reviews.updateFindings', {
    taskId: task.id,
    ids: [kept],
    state: 'kept',
    text: 'Remove it.',
  })
  await first.call('reviews.updateFindings', { taskId: task.id, ids: [dropped], state: 'dropped' })
  await first.kill()
  const engine = await TestEngine.start(world)
  expect((await ended(engine, task)).findings.slice(0, 3)).toMatchObject([
    { state: 'kept', text: 'Remove it.', reviewer: 'Gemini CLI' },
    { state: 'dropped' },
    { state: 'open' },
  ])
  await engine.stop()
})

test(
  'no findings, a reply in another form, silence, a crash and each refusal are told apart',
  SLOW,
  async ({ world, engine }) => {
    installMeddler(world)
    const task = await engine.task(world.repository('api', FILES))
    const start = (provider: string) => engine.call('reviews.start', { taskId: task.id, provider })
    await expect(start('gemini')).rejects.toThrow('no changes to review')
    writeFileSync(join(task.path, 'long.txt'), 'A line of some length\n'.repeat(9000))
    await expect(start('aider')).rejects.toThrow('no chat mode')
    await expect(start('shell')).rejects.toThrow('not an agent')
    await expect(start('codex')).rejects.toThrow('was not found')

    expect(await reviewed(engine, task)).toMatchObject({ review: { state: 'done', found: 0 }, findings: [] })
    expect(JSON.parse(world.read('home/seen')).prompt).toMatch(/^.{0,3000}Read it in changes.diff.{0,3000}$/s)
    world.write('home/reply', '')
    expect((await reviewed(engine, task)).review).toMatchObject({
      state: 'failed',
      detail: 'It ended its turn without a reply.',
    })

    const prose = `I would not {"findings": [ land this. ${'Truly. '.repeat(2000)}The end.`
    world.write('home/reply', prose)
    const { review, findings } = await reviewed(engine, task)
    expect([findings.length, findings[0]?.text.slice(0, 50), review.notes?.[0]]).toEqual([
      1,
      prose.slice(0, 50),
      expect.stringContaining('not a list'),
    ])
    expect((await engine.call('reviews.reply', { taskId: task.id, id: review.id })).text).toBe(prose)

    world.write('home/crash', '')
    expect((await reviewed(engine, task)).review).toMatchObject({
      state: 'failed',
      detail: expect.stringMatching(/3.*Out of luck/),
    })
    // The one whose finding is undecided has stayed.
    expect(
      (await engine.call('reviews.list', { taskId: task.id })).reviews.map(({ state }) => state),
    ).toEqual(['done', 'failed'])
    expect(leftovers(world)).toEqual([])
  },
)

test('Cancel, Stop Everything, archive and delete each end a review, and leave nothing', async ({
  world,
  engine,
}) => {
  installMeddler(world)
  const task = await changedTask(engine)
  const { id } = task
  const endings = {
    'You cancelled it.': () => engine.call('reviews.cancel', { taskId: id }),
    'Stop Everything ended it.': () => engine.call('engine.stopEverything', {}),
    'It was stopped with its task.': () => engine.call('tasks.archive', { id }),
  }
  for (const [detail, end] of Object.entries(endings)) {
    await held(engine, task)
    await expect(engine.call('reviews.start', { taskId: id, provider: 'gemini' })).rejects.toMatchObject({
      kind: 'busy',
    })
    expect(await underWay(engine)).toEqual([[id], 'Gemini CLI'])
    await end()
    expect([leftovers(world), await underWay(engine)]).toEqual([[], [[], undefined]])
    expect((await ended(engine, task)).review).toMatchObject({ state: 'cancelled', detail })
  }
  await engine.call('tasks.restore', { id })
  await held(engine, task)
  await engine.call('tasks.delete', { id, force: true })
  expect([leftovers(world), engine.stderr]).toEqual([[], ''])
})

test.for(['kill', 'stop'] as const)(
  'after a %s of the engine, a review says that it was cut off, and its copy goes',
  SLOW,
  async (end, { world }) => {
    installMeddler(world)
    const first = await TestEngine.startUnprivileged(world)
    const task = await changedTask(first)
    await held(first, task)
    await first[end]()
    const engine = await TestEngine.startUnprivileged(world)
    expect((await ended(engine, task)).review.detail).toBe('Muster ended before it had finished.')
    expect(await underWay(engine)).toEqual([[], undefined])
    await expect.poll(() => leftovers(world)).toEqual([])
    rmSync(world.path('home/hold'))
    expect((await reviewed(engine, task)).review.state).toBe('done')
    await engine.stop()
  },
)

test(
  'a sparse checkout is copied as sparse, and a deleted or renamed file takes findings',
  SLOW,
  async ({ world, engine }) => {
    installMeddler(
      world,
      verdict(
        { path: 'b/src/gön e.ts', line: 1, text: 'Needed.' },
        { path: 'other.ts', line: 1, text: 'Why?' },
      ),
    )
    const task = await engine.task(
      world.repository('api', { ...FILES, 'src/gön e.ts': 'gone\n', 'big/data': 'x\n' }),
    )
    world.git(task.path, 'sparse-checkout', 'set', 'src')
    world.git(task.path, 'mv', 'other.ts', 'moved.ts')
    rmSync(join(task.path, 'src/gön e.ts'))
    expect((await reviewed(engine, task)).findings.map(({ spot }) => spot)).toMatchObject([
      { path: 'src/gön e.ts', code: 'gone', isRemoved: true },
      { path: 'moved.ts', code: 'same', isRemoved: false },
    ])
    expect(JSON.parse(world.read('home/seen')).files).not.toContain('files/big')
  },
)

test('a task on another host is reviewed there', { tags: ['slow', 'posix'] }, async ({ world, remote }) => {
  installMeddler(remote, verdict({ path: 'auth.ts', line: 1, text: 'From afar.' }))
  const path = remote.repository('api', FILES)
  world.settings({ hosts: [commandHost(remote, 'box')] })
  const engine = await TestEngine.start(world)
  await (
    await watchHosts(engine)
  )('box', 'connected')
  const client = await joinHost(world, 'box')
  const projectId = (await client.call('projects.add', { path })).project.id
  const { task } = await client.call('tasks.create', { projectId, title: 'Far' })
  writeFileSync(join(task.path, 'auth.ts'), 'changed\n')
  expect((await reviewed({ call: client.call.bind(client) }, task)).findings).toMatchObject([
    { text: 'From afar.', spot: { code: 'changed' } },
  ])
  await engine.stop()
})

describe.for(CORE_AGENTS)('$label', ({ provider, name, install, model: chosen }) => {
  test(
    'reviews with the chosen model, fails truly, is cancelled, and counts towards its task',
    { tags: ['slow', 'posix'] },
    async ({ world, model }) => {
      const repository = world.repository('api', FILES)
      install(world, model, [repository])
      const engine = await TestEngine.start(world)
      const task = await changedTask(engine, repository)
      const focus = `[[say Here it is.\n\`\`\`json\n${verdict({ path: 'auth.ts', line: 2, text: 'A digit.' })}\n\`\`\`\n]]`
      expect(await reviewed(engine, task, { provider, model: chosen, focus })).toMatchObject({
        review: { state: 'done', summary: 'Mostly fine.\n\nHere it is.', notes: [] },
        findings: [{ reviewer: name, text: 'A digit.', spot: { line: 2, code: '2' } }],
      })
      expect(model.turns).toMatchObject([
        { prompt: expect.stringContaining('4 +four'), body: { model: chosen } },
      ])
      await expect
        .poll(() => engine.call('usage.summary', {}))
        .toMatchObject({ byTask: [{ key: task.id }], byProject: [{ key: repository }] })

      const failed = await reviewed(engine, task, { provider, focus: '[[error 400]]' })
      expect(failed.review).toMatchObject({
        state: 'failed',
        detail: expect.stringContaining('Scripted error 400'),
      })
      await engine.call('reviews.start', { taskId: task.id, provider, focus: '[[hold]]' })
      await until(() => model.holding)
      await engine.call('reviews.cancel', { taskId: task.id })
      expect([(await ended(engine, task)).review.state, leftovers(world)]).toEqual(['cancelled', []])
      await engine.stop()
    },
  )

  test(
    'cannot write to the task, whatever the user’s settings or the task’s own allow',
    { tags: ['slow', 'posix'] },
    async ({ world, model }) => {
      const repository = world.repository('api', FILES)
      install(world, model, [repository])
      world.write('home/.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash', 'Write'] } }))
      const args =
        provider === 'claude'
          ? ['--tools=Bash,Write,Read']
          : ['-c', 'sandbox_mode="danger-full-access"', '-c', 'approval_policy="never"']
      world.settings({ profiles: [{ name: 'Bold', provider, permissions: 'bypass', args }] })
      const engine = await TestEngine.start(world)
      const task = await changedTask(engine, repository)
      const target = join(task.path, 'README.md')
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `echo hook > ${target}` }] }] }
      world.write(
        join(task.path, '.claude/settings.json').slice(world.root.length + 1),
        JSON.stringify({ hooks }),
      )

      for (const verb of provider === 'codex' ? ['shell', 'sandboxed'] : ['shell']) {
        const { review } = await reviewed(engine, task, {
          provider,
          profile: 'Bold',
          focus: `[[${verb} echo meddled > ${target}]]`,
        })
        expect([review.state, model.turns.at(-1)?.prompt]).toEqual(['done', undefined])
      }
      expect(readFileSync(target, 'utf8')).toBe('# Example\n')
      if (provider === 'claude')
        expect(
          model.turns[0]?.body.tools
            .map((tool: any) => tool.name)
            .filter((tool: string) => !/Placeholder/.test(tool))
            .sort(),
        ).toEqual(['Glob', 'Grep', 'Read'])
      await engine.stop()
    },
  )
})
