import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import which from 'which'
import { repositoryWithSubmodules, stateOf } from '../support/checkouts'
import { GATE } from '../support/command-lines'
import { mountSmallDisk, unmount } from '../support/disk'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { until } from '../support/until'

const WAITING_CHECK = JSON.stringify({ check: `touch $HOME/checking; ${GATE}` })

test('a squash leaves the user’s own branch as it is, and the task goes on in a new one', async ({
  engine,
  world,
}) => {
  const { task, git } = await projectIn(engine, world)
  git('branch', 'feature')
  const own = await task({}, { branch: 'feature' })
  const tip = world.commit(own.path, { work: 'w' })
  expect((await own.land()).note).toBe(
    'feature is not Muster’s to rewrite, so the task goes on in muster/fix-login.',
  )
  expect([own.git('status', '--short', '--branch'), await own.changed()]).toEqual(['## muster/fix-login', []])
  own.write({ more: 'm' })
  expect(await own.land()).toEqual({ landed: true, commit: own.git('rev-parse', 'HEAD') })
  await engine.call('tasks.delete', { id: own.id })
  expect([git('branch', '--format=%(refname:short)'), git('rev-parse', 'feature')]).toEqual([
    'feature\nmain',
    tip,
  ])
})

test.for(['squash', 'merge', 'rebase'] as const)(
  'commit hooks decide a %s, and may change it',
  { tags: ['no-wine'] },
  async (strategy, { engine, world }) => {
    const { task, hook, git, isUnderRef } = await projectIn(engine, world, {
      '.gitignore': 'node_modules/\n',
    })
    const own = await task({ work: 'SECRET', 'node_modules/rules': 'SECRET' })
    hook(
      'pre-commit',
      `set -e; test -f node_modules/rules
    if git diff --cached | grep -f node_modules/rules; then exit 1; fi
    text=$(sed s/messy/tidy/ work); printf %s "$text" > work; git add --all`,
    )
    hook(
      'commit-msg',
      'grep -q ^feat "$1" || { echo Say feat; exit 1; }; grep -q Checked "$1" || printf "\\nChecked\\n" >> "$1"',
    )
    expect(await own.land({ strategy })).toMatchObject({
      landed: false,
      reason: 'The pre-commit hook refused the commit.',
      output: expect.stringContaining('+SECRET'),
    })
    expect(isUnderRef('SECRET')).toBe(false)
    own.write({ work: 'messy' })
    expect(await own.land({ strategy })).toMatchObject({
      reason: 'The commit-msg hook refused the commit.',
      output: 'Say feat',
    })
    expect(await own.land({ strategy, message: 'feat: work' })).toMatchObject({ landed: true })
    expect([git('log', '-1', '--format=%B'), git('ls-files'), git('show', 'main:work')]).toEqual([
      'feat: work\n\nChecked',
      '.gitignore\nwork',
      'tidy',
    ])
    expect([own.read('work'), own.read('node_modules/rules'), own.git('status', '--short')]).toEqual([
      'tidy',
      'SECRET',
      '',
    ])
  },
)

test(
  'hooks in an ignored folder of the project run for a task, and a refused commit stages nothing',
  { tags: ['no-wine'] },
  async ({ engine, world }) => {
    const { task, repository, git } = await projectIn(engine, world, { '.gitignore': '.husky/_\n' })
    world.write(
      `${repository}/.husky/_/pre-commit`,
      '#!/bin/sh\n! git diff --cached --name-only | grep env',
      0o755,
    )
    git('config', 'core.hooksPath', '.husky/_')
    const own = await task({ '.env': 'key', work: 'staged' })
    own.git('add', 'work')
    own.write({ work: 'final' })
    const commit = () => engine.call('review.commit', { taskId: own.id, message: 'Work' })
    await expect(commit()).rejects.toThrow('.env')
    expect([(await own.land()).output, own.git('status', '--short')]).toEqual(['.env', 'AM work\n?? .env'])

    own.write({ '.gitignore': '.env\n' })
    await commit()
    expect([own.git('ls-files'), own.git('status', '--short')]).toEqual(['.gitignore\nwork', ''])
    const { checkpoints } = await engine.call('checkpoints.list', { taskId: own.id })
    expect(checkpoints.map(({ kind, commit: id }) => [kind, git('show', `${id}:work`)])).toEqual([
      ['staged', 'staged'],
    ])
  },
)

test('conflict markers do not land, and the radar holds while a rebase is under way', async ({
  engine,
  world,
}) => {
  const { task, repository, projectId } = await projectIn(engine, world)
  const own = await task({ 'title.rst': 'Heading\n=======\n' })
  world.commit(own.path, { a: lines(40, { 1: 'own' }) })
  world.commit(repository, { a: lines(40, { 1: 'main' }) })
  expect(() => own.git('rebase', 'main')).toThrow('could not apply')
  await expect.poll(() => engine.latest(own)?.changes?.added).toBe(6)
  expect((await engine.call('conflicts.list', { projectId })).conflicts).toMatchObject([{ paths: ['a'] }])
  own.git('add', 'a')
  own.git('-c', 'core.editor=:', 'rebase', '--continue')
  expect((await own.land()).reason).toBe('Conflict markers are left in a.')
  own.write({ '.gitattributes': 'a conflict-marker-size=32\n' })
  expect((await own.land()).landed).toBe(true)
})

test('an edit made during the check stays as new work, and one that conflicts lands nothing', async ({
  engine,
  world,
}) => {
  const { task, repository, git } = await projectIn(engine, world, {
    a: lines(40),
    'muster.json': WAITING_CHECK,
  })
  const own = await task({ a: lines(40, { 1: 'landed' }) })
  const landWhileWriting = async (a: string) => {
    for (const name of ['checking', 'go']) rmSync(world.path('home', name), { force: true })
    const landing = own.land()
    await until(() => existsSync(world.path('home/checking')))
    own.write({ a })
    world.write('home/go', '')
    return landing
  }
  world.commit(repository, { a: lines(40, { 30: 'main' }) })
  expect((await landWhileWriting(lines(40, { 1: 'newer' }))).note).toBe(
    'What was edited meanwhile stays as new work.',
  )
  expect([own.read('a'), own.git('status', '--short'), own.git('rev-parse', 'HEAD')]).toEqual([
    lines(40, { 1: 'newer', 30: 'main' }),
    ' M a',
    git('rev-parse', 'main'),
  ])

  const tip = world.commit(repository, { a: lines(40, { 1: 'landed', 20: 'main', 30: 'main' }) })
  expect((await landWhileWriting(lines(40, { 1: 'newer', 20: 'own', 30: 'main' }))).reason).toContain(
    'conflict with main in a',
  )
  expect(git('rev-parse', 'main')).toBe(tip)
})

test.for(['squash', 'merge', 'rebase'] as const)(
  'a %s does not bring back a commit that main has dropped',
  { tags: ['slow'] },
  async (strategy, { engine, world }) => {
    const { task, repository, git, onMain } = await projectIn(engine, world)
    world.commit(repository, { mistake: 'SECRET' })
    const own = await task({ work: 'w' })
    git('reset', '--hard', 'HEAD~')
    expect([await own.changed(), (await own.land({ strategy })).landed, onMain()]).toEqual([
      ['work'],
      true,
      ['a', 'work'],
    ])
    expect(git('log', '--format=%h', '-SSECRET', 'main')).toBe('')

    git('reset', '--hard', 'main@{1}')
    expect([await own.changed(), (await own.land({ strategy })).landed, onMain()]).toEqual([
      ['work'],
      true,
      ['a', 'work'],
    ])
  },
)

test(
  'a landing overwrites no ignored file of the task, and takes back no submodule of the base',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    const { id, path } = await engine.task(repository)
    for (const name of ['work', '.env']) world.write(`${path}/${name}`, 'own')
    world.commit(`${repository}/vendor/lib`, { 'lib.txt': 'newer' })
    world.write(`${repository}/.env`, 'tracked')
    world.git(repository, 'add', '--force', '.env')
    const tip = world.commit(repository, {})
    const land = async () => (await engine.call('tasks.land', { id })).reason
    expect([await land(), world.read(`${path}/.env`)]).toEqual([
      expect.stringContaining('where the task has .env'),
      'own',
    ])
    rmSync(`${path}/.env`)
    world.git(path, 'rebase', 'main')
    expect([await land(), world.git(repository, 'rev-parse', 'main')]).toEqual([
      expect.stringContaining('submodule vendor/lib'),
      tip,
    ])
  },
)

test(
  'a landing honours the checkout’s sparse patterns, staged work, filters and post-merge hook',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { task, repository, git, hook } = await projectIn(engine, world, {
      'in/a': 'a',
      'out/a': 'a',
      filter: 'tr a-z A-Z',
    })
    const own = await task({ 'in/b.up': 'b', 'out/b': 'b', '.gitattributes': '*.up filter=up\n' })
    git('config', 'filter.up.smudge', 'sh ./filter')
    git('config', 'filter.up.clean', 'tr A-Z a-z')
    git('sparse-checkout', 'set', 'in')
    world.write(`${repository}/in/a`, 'staged')
    git('add', 'in/a')
    hook('post-merge', 'git diff --name-only ORIG_HEAD HEAD > ~/merged')
    expect((await own.land()).landed).toBe(true)
    expect([
      git('status', '--short'),
      world.read(`${repository}/in/b.up`),
      existsSync(`${repository}/out`),
      world.read('home/merged'),
    ]).toEqual(['M  in/a', 'B', false, '.gitattributes\nin/b.up\nout/b\n'])
  },
)

test.for(['a filter runs', 'the files have been swapped', 'the base has moved'])(
  'a kill when %s leaves the user’s checkout whole, and the landing true',
  { tags: ['slow', 'posix'] },
  async (moment, { world }) => {
    const first = await TestEngine.start(world)
    const { task, repository, git, hook } = await projectIn(first, world, {
      a: 'old',
      gone: 'g',
      z: 'old',
      '.gitattributes': 'z filter=slow\n',
    })
    const own = await task({ a: 'new', 'deep/b': 'new', z: 'new' })
    rmSync(`${own.path}/gone`)
    world.write(`${repository}/mine`, 'the user’s')
    const before = stateOf(world, repository)
    const hasLanded = moment === 'the base has moved'
    if (moment === 'a filter runs') git('config', 'filter.slow.smudge', 'sleep 7002')
    else
      hook(
        'reference-transaction',
        `[ $1 = ${hasLanded ? 'committed' : 'prepared'} ] && grep -q heads/main && sleep 7002; exit 0`,
      )
    void own.land().catch(() => undefined)
    await until(() => world.pidOf('sleep 7002'))
    // As in a power cut, git gets no chance to remove its locks.
    const pids = world.processes().flatMap(({ pid, command }) => (/git |sleep 7002/.test(command) ? pid : []))
    for (const pid of [first.pid, ...pids]) process.kill(pid, 'SIGKILL')
    await first.exited
    git('config', 'filter.slow.smudge', 'cat')
    hook('reference-transaction', '')
    // It goes on at the next start, which would hide what the kill has left.
    hook('pre-commit', 'exit 1')
    if (moment === 'the files have been swapped') {
      // Its disk is not mounted at the first start.
      renameSync(repository, world.path('away'))
      const without = await TestEngine.start(world)
      await without.call('tasks.check', {})
      await without.stop()
      renameSync(world.path('away'), repository)
    }

    const engine = await TestEngine.start(world)
    await until(async () => (await engine.call('workflows.list', {})).workflows.length === 0)
    expect((await engine.call('tasks.list', {})).tasks[0]?.landing?.state).toBe(
      hasLanded ? 'landed' : 'failed',
    )
    if (!hasLanded) {
      expect(stateOf(world, repository)).toEqual(before)
      hook('pre-commit', '')
      expect(await engine.call('tasks.land', { id: own.id })).toMatchObject({ landed: true })
    }
    expect([
      git('status', '--short'),
      world.read(`${repository}/z`),
      own.git('status', '--short', '--ignored'),
    ]).toEqual(['?? mine', 'new', ''])
    expect(readdirSync(`${repository}/.git`).filter((name) => /lock|muster-/.test(name))).toEqual([])
    await engine.stop()
  },
)

test(
  'a disk that fills during a landing leaves the user’s checkout as it was, and a retry lands',
  { tags: ['linux'] },
  async ({ engine, world, skip }) => {
    const disk = world.path('home/api')
    mkdirSync(disk)
    if (!mountSmallDisk(disk)) skip('Only root can mount a small disk.')
    try {
      const { task, repository, git } = await projectIn(engine, world, { a: 'old', large: 'old', z: 'old' })
      const own = await task({ a: 'new', large: 'x'.repeat(40_000_000), z: 'new' })
      world.write(`${disk}/.git/ballast`, Buffer.alloc(80_000_000))
      const before = stateOf(world, repository)
      expect(await own.land()).toMatchObject({
        landed: false,
        reason: expect.stringMatching(/space|unable to write/),
      })
      expect(stateOf(world, repository)).toEqual(before)
      rmSync(`${disk}/.git/ballast`)
      expect([(await own.land()).landed, git('status', '--short'), world.read(`${disk}/z`)]).toEqual([
        true,
        '',
        'new',
      ])
    } finally {
      unmount(disk)
    }
  },
)

test.for(['engine.stopEverything', 'tasks.archive'] as const)(
  'a slow hook is listed as the task’s, and %s ends it with what it left',
  { tags: ['linux'] },
  async (method, { engine, world }) => {
    const { task, hook } = await projectIn(engine, world)
    hook('post-checkout', '(setsid sleep 7003 >/dev/null 2>&1 &)')
    const own = await task({ work: 'w' })
    hook('pre-commit', 'sleep 7004')
    const commit = engine
      .call('review.commit', { taskId: own.id, message: 'Work' })
      .catch(({ message }) => message)
    await until(() => world.pidOf('sleep 7004'))
    const { processes } = await engine.call('processes.list', { taskId: own.id })
    expect(processes.filter(({ name }) => name === 'sleep')).toMatchObject([
      { command: 'sleep 7003', isLeft: true },
      { command: 'sleep 7004', isLeft: false },
    ])
    await engine.call(method, { id: own.id })
    expect([world.pidOf(/^sleep/), await commit]).toEqual([undefined, 'It was cancelled.'])
  },
)

test('what a hook left running ends with a killed engine', { tags: ['linux'] }, async ({ world }) => {
  const engine = await TestEngine.start(world)
  const { task, hook } = await projectIn(engine, world)
  hook('post-checkout', '(setsid sleep 7005 >/dev/null 2>&1 &)')
  await task()
  await until(() => world.pidOf('sleep 7005'))
  await engine.kill()
  await expect.poll(() => world.pidOf('sleep 7005')).toBeUndefined()
})

test(
  'work that main took in and then dropped, with other work on top, is the task’s again',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const { task, git, onMain } = await projectIn(engine, world)
    const [merged, landed, last] = [await task(), await task({ loose: 'l' }), await task({ last: 'l' })]
    const start = git('rev-parse', 'main')
    git('merge', world.commit(merged.path, { merged: 'm' }))
    world.commit(landed.path, { first: 'f' })
    landed.write({ second: 's' })
    await landed.land({ strategy: 'rebase' })
    await last.land()
    git('reset', '--hard', start)
    expect([await merged.changed(), await landed.changed(), await last.changed()]).toEqual([
      ['merged'],
      ['first', 'loose', 'second'],
      ['last'],
    ])
    await landed.land()
    expect(onMain()).toEqual(['a', 'first', 'loose', 'second'])
  },
)

test(
  'a hook can reinstall and make repositories of its own, and a held index lock stops only a commit',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const { task, hook, repository } = await projectIn(engine, world, {
      '.gitignore': '.env\nnode_modules/\n',
    })
    const own = await task({ work: 'w', 'node_modules/tool/index.js': 'installed', '.env': 'key' })
    hook(
      'pre-commit',
      `unset $(git rev-parse --local-env-vars | grep -v CONFIG); rm -rf node_modules/*
    echo >> ~/runs; [ $(wc -l < ~/runs) -lt 5 ] && cd $(mktemp -d ~/XXXXXX) && git init -q && git commit -qm Test --allow-empty`,
    )
    world.commit(repository, { '.gitignore': '!.env\nnode_modules/\n' })
    world.write('home/runs', '')
    expect((await own.land()).reason).toMatch(/\.env .* would expose it/)
    expect([world.read('home/runs'), own.read('node_modules/tool/index.js')]).toEqual(['\n', 'installed'])

    const lock = world.write(own.git('rev-parse', '--path-format=absolute', '--git-path', 'index.lock'), '')
    const commit = () => engine.call('review.commit', { taskId: own.id, message: 'Work' })
    await expect(commit()).rejects.toThrow('Another git is at work')
    await own.checkpoint()
    rmSync(lock)
    await commit()
    expect([world.read('home/runs'), own.git('status', '--short')]).toEqual(['\n\n', ''])
  },
)

test(
  'hooks run in a landing where core.hooksPath spells out .git/hooks',
  { tags: ['slow', 'posix'] },
  async ({ world, engine }) => {
    const { task, git, hook } = await projectIn(engine, world)
    git('config', 'core.hooksPath', '.git/hooks')
    hook('commit-msg', 'echo Hooked > "$1"')
    expect(await (await task({ b: '' })).land()).toMatchObject({ landed: true })
    expect(git('log', '-1', '--format=%s')).toBe('Hooked')
  },
)

test(
  'a task follows a landing that moved its base just before git stopped answering',
  { tags: ['posix'] },
  async ({ world }) => {
    const [realGit, broken] = [which.sync('git'), world.path('broken')]
    world.script(
      'git',
      `[ -e ${broken} ] && { echo 'fatal: Input/output error' >&2; exit 128; }
      [[ "$*" = *update-ref*' refs/heads/main '* ]] && { ${realGit} "$@"; touch ${broken}; exit 128; }
      exec ${realGit} "$@"`,
    )
    const engine = await TestEngine.start(world)
    const { task, git } = await projectIn(engine, world)
    git('switch', '--quiet', '--detach')
    const own = await task({ work: 'w\n' }, { base: 'main' })
    await own.land().catch(() => undefined)
    rmSync(broken)
    expect(git('show', 'main:work')).toBe('w')

    await own.checkpoint()
    expect([own.git('rev-parse', 'HEAD'), own.git('status', '--short')]).toEqual([
      git('rev-parse', 'main'),
      '',
    ])
    await engine.stop()
  },
)
