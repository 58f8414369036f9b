import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect } from 'vitest'
import { dataFolder } from '../../src/main/store/home'
import { muster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { hook } from '../support/stubs'
import { PATHS, claude, codex, gemini, lines, store, zot } from '../support/written-transcripts'
import { isWindows, readProc } from '../support/world'

const titles = async (engine: TestEngine, params = {}) =>
  (await engine.call('transcripts.discover', params)).transcripts.map(({ title }) => title)

test('discovery pages newest first, by workspace, provider and home, whatever else lies there', async ({
  world,
}) => {
  const repository = world.repository()
  world.git(repository, 'worktree', 'add', '--quiet', world.path('side'))
  store(
    world,
    'claude',
    'a',
    [
      claude.user('Oldest', repository),
      { type: 'ai-title', aiTitle: 'Its own' },
      { type: 'custom-title', customTitle: 'Named' },
    ],
    30,
  )
  store(world, 'claude', 'b', [claude.user('In a worktree', world.path('side'))], 20)
  store(world, 'zot', 'cccccccc-1', [zot.meta('cccccccc-1'), zot.message('user', { text: 'From zot' })], 10)
  store(world, 'claude', 'stub', [{ type: 'mode' }])
  world.write('home/.claude/projects/-work-api/binary.jsonl', Buffer.from([0, 255, 10, 1, 2]))
  world.write('moved/sessions/rollout-d.jsonl', lines([codex.meta('d'), codex.user('By its variable')]))
  world.write(
    'moved/session_index.jsonl',
    lines([
      { id: 'd', thread_name: 'Old' },
      { id: 'd', thread_name: 'Renamed' },
    ]),
  )
  world.write('second/projects/x/e.jsonl', lines([claude.user('Second account')]))
  world.write(
    'home/.local/share/opencode/opencode.db',
    'not a database, though it is long enough to be taken for one',
  )
  const loops = isWindows ? [] : ['loop', '-work-api/loop.jsonl']
  for (const loop of loops) fs.symlinkSync(basename(loop), world.path('home/.claude/projects', loop))
  world.env.CODEX_HOME = world.path('moved')
  const engine = await TestEngine.start(world)

  const first = await engine.call('transcripts.discover', { limit: 2 })
  expect(first.transcripts.map(({ title }) => title)).toEqual(['Renamed', 'From zot'])
  expect(first.problems.join()).toMatch(isWindows ? /opencode\.db/ : /loop\.jsonl.*opencode\.db/)
  expect(await titles(engine, { cursor: first.nextCursor })).toEqual(['In a worktree', 'Named'])
  expect(await titles(engine, { workspace: repository })).toEqual(['In a worktree', 'Named'])
  expect(await titles(engine, { workspace: world.path('side') })).toEqual(['In a worktree'])
  const moved = await engine.call('transcripts.discover', {
    providers: ['claude'],
    homes: { claude: world.path('second') },
  })
  expect(moved.transcripts).toMatchObject([
    { locator: { provider: 'claude', id: 'e', home: world.path('second') } },
  ])
  await expect(engine.call('transcripts.discover', { providers: ['shell'] })).rejects.toMatchObject({
    kind: 'not_found',
  })
  await expect(engine.follow({ provider: 'claude', id: '../a' })).rejects.toMatchObject({ kind: 'not_found' })
  await engine.stop()
})

test('following survives torn lines, unknown records, truncation and replacement, and ends when asked', async ({
  engine,
  world,
}) => {
  const { locator, path, append } = store(world, 'claude', 'a', [claude.user('One')])
  const neighbour = await engine.follow(locator)
  const { subscription, texts, changes, states, events } = await engine.follow(locator)
  const line = lines([claude.assistant('Two 世界')])
  append(`not json\n{"type":"from-the-future"}\n${line.slice(0, 40)}`)
  await expect.poll(() => changes().at(-1).skipped).toBe(2)
  append(line.slice(40))
  await expect.poll(texts).toEqual(['One', 'Two 世界'])

  fs.writeFileSync(path, lines([claude.user('Cut')]))
  await expect.poll(texts).toEqual(['Cut'])
  fs.renameSync(world.write('next', lines([claude.user('Cut'), claude.assistant('And replaced')])), path)
  await expect.poll(texts).toEqual(['Cut', 'And replaced'])
  expect(changes().map(({ sequence }) => sequence)).toEqual(changes().map((_, index) => index + 1))
  expect([changes().at(-1).type, states()]).toEqual(['snapshot', ['persisted']])

  expect(await engine.call('transcripts.unfollow', { subscription })).toEqual({ removed: true })
  const seen = events().length
  append([claude.user('Unseen')])
  await expect.poll(() => neighbour.texts().at(-1)).toBe('Unseen')
  expect([events().length, await engine.call('transcripts.unfollow', { subscription })]).toEqual([
    seen,
    { removed: false },
  ])
})

test(
  'an enormous conversation comes a page at a time, and only what is appended is read',
  { tags: ['linux'] },
  async ({ engine, world }) => {
    const { locator, append } = store(world, 'claude', 'big', [claude.user('Start')])
    for (let part = 0; part < 40; part++)
      append(
        Array.from({ length: 500 }, (_, index) =>
          claude.assistant(`${part * 500 + index + 1} ${'x'.repeat(2000)}`),
        ),
      )
    append(`{"type":"user","text":"${'y'.repeat(40_000_000)}"}\n`)
    const { changes, texts } = await engine.follow(locator)
    const [{ from, messages, skipped }] = changes()
    expect([from + messages.length, skipped, from > 0]).toEqual([20_001, 1, true])
    expect((await engine.call('transcripts.read', { locator, before: from })).messages.at(-1)?.text).toMatch(
      `${from - 1} x`,
    )
    expect((await engine.call('transcripts.read', { locator, from: 7 })).messages[0]?.text).toMatch(/^7 x/)

    const bytesRead = () => Number(/rchar: (\d+)/.exec(readProc(engine.pid, 'io'))?.[1])
    const before = bytesRead()
    append([claude.user('More')])
    await expect.poll(() => texts().at(-1)).toBe('More')
    expect(bytesRead() - before).toBeLessThan(1_000_000)
  },
)

test('a Codex fork shows the history that it names, also once that is compressed, and counts none of it', async ({
  engine,
  world,
}) => {
  const shared = [codex.meta('base'), codex.user('Shared'), codex.tokens(12), codex.tokens(12)]
  const base = store(world, 'codex', 'base', [...shared, codex.user('After the fork'), codex.tokens(24)], 10)
  const history = { history_base: { thread_id: 'base', end_byte_offset: Buffer.byteLength(lines(shared)) } }
  const fork = store(world, 'codex', 'fork', [
    codex.meta('fork', history),
    codex.tokens(12),
    codex.user('Forked'),
    codex.tokens(24),
  ])
  expect(await engine.search('shared')).toHaveLength(2)
  const original = await engine.follow(base.locator)

  fs.writeFileSync(
    `${base.path}.zst`,
    zstdCompressSync(fs.readFileSync(base.path) + lines([codex.assistant('Packed')])),
  )
  fs.rmSync(base.path)
  await expect.poll(original.texts).toEqual(['Shared', 'After the fork', 'Packed'])
  expect((await engine.follow(fork.locator)).texts()).toEqual(['Shared', 'Forked'])
  await expect.poll(() => engine.search('packed')).toHaveLength(1)
  expect((await engine.call('usage.summary', {})).total).toMatchObject({ inputTokens: 30, outputTokens: 6 })
})

test('Gemini’s rewinds and zot’s compactions give a new snapshot', async ({ engine, world }) => {
  const log = store(world, 'gemini', 'aaaaaaaa-1', [
    gemini.header('aaaaaaaa-1'),
    gemini.user('1', 'Keep'),
    gemini.assistant('2', 'Kept'),
  ])
  const followed = await engine.follow(log.locator)
  log.append([gemini.user('3', 'Regret')])
  await expect.poll(followed.texts).toEqual(['Keep', 'Kept', 'Regret'])
  log.append([{ $rewindTo: '3' }])
  await expect
    .poll(() => followed.changes().map(({ type }) => type))
    .toEqual(['snapshot', 'appended', 'snapshot'])
  expect([followed.texts(), await engine.search('regret')]).toEqual([['Keep', 'Kept'], []])

  const call = [
    zot.message('assistant', { id: 'c', name: 'bash', arguments: { command: 'ls' } }),
    zot.message('tool', { call_id: 'c', content: [{ text: 'out' }] }),
  ]
  const session = store(world, 'zot', 'bbbbbbbb-1', [
    zot.meta('bbbbbbbb-1'),
    zot.message('user', { text: 'Long' }),
    ...call,
    zot.usage(1),
    zot.usage(2),
  ])
  const { messages, texts } = await engine.follow(session.locator)
  expect(messages()).toMatchObject([
    { role: 'user' },
    { role: 'tool_call', command: 'ls' },
    { role: 'tool', text: 'out' },
  ])
  session.append([{ type: 'compaction', messages: [zot.message('user', { text: 'Short' }).message] }])
  await expect.poll(texts).toEqual(['Short'])
  await expect
    .poll(async () => (await engine.call('usage.summary', {})).byModel)
    .toContainEqual(expect.objectContaining({ key: 'first', inputTokens: 20, costUsd: 1 }))
})

test('search finds identifiers, paths and unspaced words, and takes no text for syntax', async ({
  engine,
  world,
}) => {
  const said = [
    'call getUserName in src/auth/login_form.ts',
    '请修复登录页面的错误',
    'ログイン画面を直して',
    'Café NEAR "quotes" OR text:star*',
  ]
  store(world, 'claude', 'a', [
    claude.user('Start'),
    ...said.map((text) => claude.assistant(text)),
    { type: 'ai-title', aiTitle: 'Walrus work' },
  ])
  const marked = async (query: string) =>
    (await engine.search(query)).flatMap(({ snippet, highlights }) =>
      highlights.map((range) => snippet.slice(...range)),
    )
  for (const [query, found] of Object.entries({
    getusername: ['getUserName'],
    UserName: ['UserName'],
    getUser: ['getUser'],
    'auth/login_form.ts': ['auth/login_form.ts'],
    登录: ['登录'],
    画面: ['画面'],
    'cafe NEAR': ['Café', 'NEAR'],
    'text:star*': ['text:star'],
    walrus: ['Walrus'],
    录登: [],
    'login OR nothing': [],
    '"form login"': [],
  }))
    expect([query, await marked(query)]).toEqual([query, found])
  for (const query of [
    '"',
    '*',
    '(',
    'a AND',
    'NEAR(',
    '-',
    '^x',
    "'; DROP TABLE words; --",
    '\0',
    '',
    '\ud800',
  ])
    expect(await engine.search(query)).toBeInstanceOf(Array)
  expect(await muster(world, ['search', '登录'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Walrus work.*\nmuster:\/\/transcript\/claude\/a\n {2}请修复/),
  })
  expect((await muster(world, ['search', 'absent', '--json'])).stdout).toBe('{"hits":[]}\n')
})

test('the index follows changes, outlives damage, and can be switched off and deleted; agents’ files are only read', async ({
  world,
}) => {
  const kept = store(world, 'claude', 'kept', [
    claude.user('Walrus'),
    claude.assistant('Twice', 'same'),
    claude.assistant('Twice', 'same'),
  ])
  const gone = store(world, 'claude', 'gone', [claude.user('Otter')])
  world.write('data/index.db', 'This is no database, but it is long enough to be taken for one.')
  const engine = await TestEngine.start(world)
  expect(await engine.search('otter')).toHaveLength(1)
  if (!isWindows) expect(fs.statSync(world.path('data/index.db')).mode & 0o777).toBe(0o600)
  fs.rmSync(gone.path)
  kept.append([claude.user('Narwhal')])
  const content = world.read(PATHS.claude('kept'))
  await expect.poll(() => engine.search('narwhal')).toMatchObject([{ index: 3 }])
  expect(await engine.search('otter')).toEqual([])
  expect((await engine.call('usage.summary', {})).byDay).toMatchObject([
    { key: '2026-03-04', inputTokens: 15, cachedTokens: 5, outputTokens: 2 },
  ])

  await engine.call('settings.update', { values: { indexing: false } })
  await engine.call('transcripts.deleteIndex', {})
  await expect(engine.search('walrus')).rejects.toMatchObject({ kind: 'unsupported' })
  expect([
    await titles(engine),
    fs.readdirSync(world.data).filter((name) => name.startsWith('index')),
  ]).toEqual([['Walrus'], []])
  await engine.call('settings.update', { values: { indexing: true } })
  expect(await engine.search('walrus')).toHaveLength(1)
  expect([
    world.read(PATHS.claude('kept')),
    fs.readdirSync(dirname(kept.path)),
    fs.existsSync(world.path('home/.codex')),
  ]).toEqual([content, ['kept.jsonl'], false])
  await engine.stop()
})

test(
  'a receipt counts only for its own process, is private, and its token reaches no client',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const [mine, neighbour] = ['mine', 'neighbour'].map((id) =>
      store(world, 'claude', id, [claude.user('Hello')]),
    )
    world.write(
      `home/.claude/sessions/${process.pid}.json`,
      JSON.stringify({ pid: process.pid, procStart: '1', sessionId: 'neighbour', status: 'busy' }),
    )
    const folder = join(dataFolder({}, process.platform, world.home), 'runtimes')
    const stale = {
      provider: 'claude',
      conversation: 'neighbour',
      workspace: '/',
      pid: process.pid,
      start: 1,
      bootId: '',
      endpoint: world.path('none'),
      token: 't',
    }
    world.write(`${folder}/stale.json`, JSON.stringify(stale))
    world.script(
      'claude',
      `[ "$1" = --version ] && exit; ${hook('Stop', { session_id: 'mine' })} read -r; ${hook('UserPromptSubmit')} sleep 600`,
    )
    const id = await engine.session({ provider: 'claude' })
    await engine.reaches(id, { state: 'idle', conversationId: 'mine' })

    world.env.MUSTER_HOME = world.path('other')
    const other = await TestEngine.start(world)
    const [followed, beside] = [
      await other.follow(mine?.locator as any),
      await other.follow(neighbour?.locator as any),
    ]
    await engine.type(id, '\r')
    await expect.poll(followed.states).toEqual(['idle', 'busy'])
    const [name, ...more] = fs.readdirSync(folder)
    expect([more, fs.statSync(`${folder}/${name}`).mode & 0o777]).toEqual([[], 0o600])
    expect(JSON.stringify(other.messages)).not.toContain(JSON.parse(world.read(`${folder}/${name}`)).token)
    await expect(engine.call('runtimes.watch', { token: 'wrong' })).rejects.toMatchObject({
      kind: 'untrusted',
    })
    await engine.call('sessions.stop', { id })
    await expect.poll(() => followed.states().at(-1)).toBe('persisted')
    expect([beside.states(), fs.readdirSync(folder)]).toEqual([['persisted'], []])

    await other.stop()
  },
)

test(
  'a recent conversation whose runtime cannot be known is forked, and an old one resumed',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const cwd = world.repository()
    world.script('codex', `case "$1" in resume | fork) echo "ran $1 $2"; sleep 600 ;; esac`)
    for (const [id, secondsAgo, command] of [
      ['recent', 0, 'fork'],
      ['old', 7200, 'resume'],
    ] as const) {
      const { locator } = store(
        world,
        'codex',
        id,
        [codex.meta(id, { cwd }), codex.user(`Work on ${id}`)],
        secondsAgo,
      )
      const { session, forked } = await engine.call('transcripts.resume', { locator })
      expect([forked, session.cwd]).toEqual([command === 'fork', cwd])
      await engine.sees(session.id, `ran ${command} ${id}`)
    }
    const lost = store(world, 'codex', 'lost', [codex.meta('lost'), codex.user('Elsewhere')])
    await expect(engine.call('transcripts.resume', { locator: lost.locator })).rejects.toThrow(
      '/work/api, no longer exists',
    )
  },
)

test('a conversation is exported as Markdown, and handed off with its goal, last turns and changed files', async ({
  engine,
  world,
}) => {
  const task = await engine.task(world.repository())
  world.write(`${task.path}/new.ts`, '')
  const turns = Array.from({ length: 20 }, (_, index) => claude.assistant(`Step ${index}`))
  const call = {
    ...claude.assistant(''),
    message: { content: [{ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'echo ```' } }] },
  }
  const { locator } = store(world, 'claude', 'a', [
    claude.user('Fix the <b>login</b>', task.path),
    call,
    ...turns,
  ])
  await engine.call('transcripts.export', { locator, path: world.path('out.md') })
  expect(world.read('out.md')).toMatch(
    /^# Fix the \\<b\\>login[^]*## User\n\n> Fix the[^]*````sh\necho ```\n````[^]*Step 19\n\n$/,
  )

  const { text } = await engine.call('transcripts.brief', { locator })
  expect(text).toMatch(/## Goal\n\n> Fix the <b>login[^]*Step 19\n\n## Changed files\n\n- new\.ts$/)
  expect(text).not.toContain('Step 3')
  expect((await engine.call('transcripts.task', { locator })).task.id).toBe(task.id)
})

test('on Windows, a conversation is found in the profile whatever HOME says, and under its task however it spells the folder', async ({
  world,
  skip,
}) => {
  skip(!isWindows, 'Elsewhere a folder has one spelling, and agents go by HOME.')
  world.env.HOME = dirname(world.write('elsewhere/.gitconfig', world.read('home/.gitconfig')))
  const engine = await TestEngine.start(world)
  const repository = world.repository()
  const task = await engine.task(repository)
  const spellings = [task.path.toLowerCase(), task.path.replaceAll('\\', '/')]
  const stored = spellings.map((cwd, at) => store(world, 'claude', `${at}`, [claude.user('Hello', cwd)]))
  const { transcripts } = await engine.call('transcripts.discover', { workspace: repository })
  expect(transcripts.map(({ cwd }) => cwd)).toEqual([task.path, task.path])
  for (const { locator } of stored)
    expect((await engine.call('transcripts.task', { locator })).task.id).toBe(task.id)
  await engine.stop()
})
