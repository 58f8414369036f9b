// Where the pull-request loop meets other people, the user, outages and kills.
import { renameSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { muster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { PASSED, failing, loopIn } from '../support/github/loop'
import { sandboxIn } from '../support/sandbox'
import { farOff, scheduleChat } from '../support/schedules'
import { until } from '../support/until'
import { stagesOf, startChat, taskReaches, timelineOf } from '../support/work'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const asks = (body: string, author = 'maintainer') => ({ author, body })
const GREEN = { stage: 'review', reason: /^Pull request #1 is green/ }

test('one cause that fails eight jobs is sent once, until Retry', SLOW, async ({ world, model, github }) => {
  const { engine, pull, id, prompts } = await loopIn({ world, model, github })
  const jobs = Array.from({ length: 8 }, (_, index) => `job ${index}`)
  const failAll = () => pull.report(...jobs.map((name) => ({ name, conclusion: 'FAILURE' as const })))
  failAll()
  await taskReaches(engine, id, { need: 'failed-pull', reason: /fails job 0.*the agent has changed nothing/ })
  failAll()
  pull.comments.push(asks('Ping', 'stranger'))
  await until(() => engine.latest({ id })?.pullLoop?.held.length)
  expect([prompts().length, engine.latest({ id })?.need]).toEqual([1, 'failed-pull'])

  await engine.call('tasks.continue', { id })
  await until(() => prompts().length === 2)
  await taskReaches(engine, id, { need: 'failed-pull' })
  pull.report(...jobs.map((name) => ({ ...PASSED, name })))
  await taskReaches(engine, id, {
    stage: 'review',
    reason: 'Pull request #1 is green. 1 comment waits for you.',
  })
  expect([prompts().length, pull.state]).toEqual([2, 'OPEN'])
  await engine.stop()
})

test(
  'a fix that makes no difference ends it, and so does the cap',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, pull, id, prompts, pushed } = await loopIn({ world, model, github }, { fixRounds: 2 })
    pull.report(failing('Took 1.2s [[shell touch first]]'))
    await pushed('first')
    pull.report(failing('Took 3.4s [[shell touch first]]'))
    await taskReaches(engine, id, {
      need: 'failed-pull',
      reason: /as before the agent’s fix/,
      output: /Took 3.4s/,
    })
    pull.report(failing('[[shell touch second]]'))
    await pushed('second')
    pull.report(failing('[[shell touch third]]'))
    await taskReaches(engine, id, { need: 'failed-pull', reason: /has had its 2 rounds/ })
    expect(prompts()).toHaveLength(2)
    await engine.call('tasks.continue', { id })
    await pushed('third')
    await engine.stop()
  },
)

test(
  'only what writers have written reaches the agent unasked, once',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, prompts, pushed } = await loopIn({ world, model, github })
    origin.access.set('reader', 'read')
    pull.report(PASSED)
    pull.comments.push(
      asks('SECRET stranger', 'stranger'),
      asks('SECRET reader', 'reader'),
      asks('SECRET app', 'maintainer[bot]'),
      { author: null, body: 'SECRET ghost' },
      { ...asks('SECRET edited'), editor: 'helper[bot]' },
      { ...asks('SECRET hidden'), isMinimized: true },
      asks('SECRET own', 'user'),
    )
    pull.reviews.push({ ...asks('SECRET approval'), state: 'APPROVED' })
    const request = asks('Rename it <!-- SECRET --> [[shell touch renamed]]')
    pull.threads.push(
      { path: 'a', line: 1, comments: [request, asks('SECRET reply', 'stranger')] },
      { path: 'a', isResolved: true, comments: [asks('SECRET resolved')] },
    )
    await pushed('renamed')
    Object.assign(request, { body: 'SECRET afterwards', editor: 'maintainer' })
    pull.threads[0]?.comments.push(asks('SECRET answer of the agent', 'user'))
    pull.report(PASSED)
    const { pullLoop } = await taskReaches(engine, id, GREEN)
    expect(prompts()).toEqual([expect.stringContaining('maintainer on a:1:\n> Rename it')])
    expect(JSON.stringify(model.turns)).not.toContain('SECRET')
    expect(pullLoop?.held).toHaveLength(6)

    const shown = await muster(world, ['pr', 'Change'])
    expect(shown.stdout).toMatch(/checks passing.*1 of 5 rounds.*6 comments held/s)
    const held = await muster(world, ['pr', 'Change', '--dismiss'])
    expect(held.stdout.match(/(?<=SECRET )\w+/g)).toEqual([
      'stranger',
      'reader',
      'app',
      'ghost',
      'edited',
      'reply',
    ])
    await taskReaches(engine, id, { reason: 'Pull request #1 is green.' })

    await engine.call('github.stopLoop', { taskId: id })
    await engine.call('github.startLoop', { taskId: id })
    await taskReaches(engine, id, { reason: 'Pull request #1 is green.' })
    expect(prompts()).toHaveLength(1)

    // Access is asked for anew, and without the right to ask, only a review shows it.
    origin.access
      .set('maintainer', 'read')
      .set('user', 'read')
      .set('reviewer', 'write')
      .set('silent', 'write')
    pull.comments.push(asks('SECRET former'), asks('SECRET unknown', 'silent'))
    pull.reviews.push({ ...asks('[[shell touch reviewed]]', 'reviewer'), state: 'COMMENTED' })
    await pushed('reviewed')
    expect([
      JSON.stringify(model.turns).includes('SECRET'),
      engine.latest({ id })?.pullLoop?.held.length,
    ]).toEqual([false, 2])
    await engine.stop()
  },
)

test(
  'a conflict goes to the agent, and a base that is only ahead is taken in',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, path, prompts, pushed } = await loopIn(
      { world, model, github },
      { finish: 'merge' },
    )
    const resolving = (command: string) =>
      model.scripts.set('conflict with origin/main', (dialect, body) => ({
        text: 'Merging.',
        call: dialect.shell(`git merge origin/main; ${command}; git commit -am Merged`, body),
      }))
    origin.protect('main', { checks: ['test'], mustBeUpToDate: true })
    resolving('true')
    const first = pull.head
    origin.commit('main', { a: 'theirs\n', b: '' })
    await taskReaches(engine, id, {
      need: 'failed-pull',
      reason: /not pushed. Conflict markers are left in a/,
    })
    expect(pull.head).toBe(first)
    await engine.call('tasks.prompt', { id, text: '[[shell echo both > a]]' })
    await pushed('b')
    origin.commit('main', { c: '' })
    pull.report(PASSED)
    await pushed('c')
    expect([pull.state, world.git(path, 'status', '--porcelain')]).toEqual(['OPEN', ''])
    pull.report(PASSED)
    await taskReaches(engine, id, { stage: 'landed' })
    expect([prompts(), origin.git('show', 'main:a')]).toEqual([
      [expect.stringMatching(/in:\n- a\n.*git merge --no-edit origin\/main.*Commit that merge yourself/s)],
      'both',
    ])
    await engine.stop()
  },
)

test(
  'a colleague’s commits are kept, and a branch that they replaced is left alone',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, prompts, pushed } = await loopIn({ world, model, github })
    origin.commit(pull.branch, { before: '' })
    pull.report(failing('[[shell cp before seen]]'))
    await pushed('seen')

    pull.comments.push(asks('[[hold]]'))
    await until(() => model.holding === 1)
    await engine.call('tasks.prompt', { id, text: '[[shell echo mine > shared]]' })
    const during = origin.commit(pull.branch, { shared: 'theirs\n' })
    model.scripts.set(`conflict with origin/${pull.branch}`, (dialect, body) => ({
      text: 'Merging.',
      call: dialect.shell(
        `git merge origin/${pull.branch}; echo both > shared; touch joined; git add .; git commit -m Both`,
        body,
      ),
    }))
    model.release()
    await pushed('joined')
    expect([origin.git('rev-list', pull.head).includes(during), prompts().length]).toEqual([true, 3])

    await taskReaches(engine, id, { reason: 'Waiting for checks on #1.' })
    const replaced = origin.commit('other', { anew: '' })
    origin.git('update-ref', `refs/heads/${pull.branch}`, replaced)
    pull.report(failing('[[shell touch never]]'))
    await taskReaches(engine, id, { need: 'failed-pull', reason: /have gone apart/ })
    expect([pull.head, prompts().length]).toEqual([replaced, 3])
    await engine.stop()
  },
)

test(
  'a commit that arrives as the merge is asked for has to pass first',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id } = await loopIn({ world, model, github }, { finish: 'merge' })
    let late = ''
    github.onRequest = (request) => {
      if (request.includes('mergePullRequest')) late ||= origin.commit(pull.branch, { late: '' })
    }
    pull.report(PASSED)
    await until(() => late && engine.latest({ id })?.pull?.head === late)
    await taskReaches(engine, id, { reason: 'Waiting for checks on #1.' })
    expect(pull.state).toBe('OPEN')
    pull.report(PASSED)
    expect((await taskReaches(engine, id, { stage: 'landed' })).pull?.head).toBe(late)
    await engine.stop()
  },
)

test(
  'a merge waits for approval, unanswered comments and the queue',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id } = await loopIn({ world, model, github })
    origin.protect('main', { needsApproval: true, queue: 'SQUASH' })
    pull.report(PASSED)
    const waited = await muster(world, ['pr', 'Change', '--merge'])
    expect(waited.stdout).toContain('merges it when green')
    const { code, stderr } = await muster(world, ['pr', 'Change', '--wait'])
    expect([code === 0, stderr]).toEqual([false, expect.stringContaining('was not merged')])
    await taskReaches(engine, id, { stage: 'review', reason: /waits for an approval/ })
    pull.comments.push(asks('Not before Monday'))
    pull.reviews.push({ ...asks(''), state: 'APPROVED' })
    await taskReaches(engine, id, {
      need: 'failed-pull',
      reason: /changed nothing for 1 comment from maintainer/,
    })
    expect(pull.isAutomatic).toBe(false)
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { isParked: true, reason: /is in the merge queue/ })
    pull.isAutomatic = false
    await taskReaches(engine, id, { need: 'failed-pull', reason: /left the merge queue/ })
    await engine.call('tasks.continue', { id })
    await until(() => pull.isQueued)
    pull.merge()
    await taskReaches(engine, id, { stage: 'landed', pullLoop: undefined })
    await engine.stop()
  },
)

test(
  'the user’s turns are pushed, their own edits and stopped turns only if they say so',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, path, prompts, pushed } = await loopIn({ world, model, github })
    const files = () => origin.git('ls-tree', '--name-only', pull.head).split('\n')
    const { sessionId } = await engine.call('tasks.prompt', { id, text: '[[shell touch asked]]' })
    await pushed('asked')
    await taskReaches(engine, id, { stage: 'review' })
    world.write(`${path}/by-hand`, '')
    await engine.turn(sessionId, '[[say Only an answer]]')
    pull.comments.push(asks('[[hold]]'))
    await taskReaches(engine, id, { need: 'failed-pull', reason: /has changes that #1 lacks/ })
    expect([files(), prompts()]).toEqual([['a', 'asked'], []])

    rmSync(`${path}/by-hand`)
    await until(() => model.holding === 1)
    world.write(`${path}/half`, '')
    await engine.call('sessions.interrupt', { id: sessionId })
    await taskReaches(engine, id, { need: 'failed-pull', reason: /did not finish with 1 comment/ })
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { reason: /has changes that #1 lacks/ })
    expect(files()).toEqual(['a', 'asked'])
    await engine.call('tasks.continue', { id })
    await pushed('half')
    await until(() => prompts().length === 2)
    await engine.stop()
  },
)

test.for(['green', 'halted', 'fixing'])(
  'Stop Everything holds a loop that is %s, through a restart',
  SLOW,
  async (standing, { world, model, github }) => {
    const { engine: first, pull, id, projectId, prompts, pushed } = await loopIn({ world, model, github })
    pull.report(standing === 'green' ? PASSED : failing(standing === 'fixing' ? '[[hold]]' : 'No'))
    await until(() =>
      standing === 'fixing' ? model.holding : first.latest({ id })?.pullLoop?.standing === standing,
    )
    await first.call('engine.stopEverything', {})
    const sent = prompts().length
    pull.report(PASSED)
    pull.comments.push(asks('[[shell touch later]]'))
    await first.call('github.refresh', { projectId })
    await first.stop()
    const engine = await TestEngine.start(world)
    await engine.call('github.refresh', { projectId })
    await taskReaches(engine, id, { need: standing === 'halted' ? 'failed-pull' : 'paused' })
    expect(github.requests.filter((one) => one.includes('/permission'))).toEqual([])
    expect((await engine.call('workflows.list', {})).workflows).toMatchObject([
      { kind: 'pull', isPaused: true },
    ])
    await engine.call('tasks.continue', { id })
    await pushed('later', engine)
    expect(prompts()).toHaveLength(sent + 1)
    await engine.stop()
  },
)

test.for(['a prompt', 'an order to merge'])(
  'a loop that had failed before Stop Everything still needs you after %s',
  SLOW,
  async (what, { world, model, github }) => {
    const { engine, pull, id, prompts, pushed } = await loopIn({ world, model, github })
    const first = pull.head
    pull.report(failing('No'))
    await taskReaches(engine, id, { need: 'failed-pull' })
    await engine.call('engine.stopEverything', {})
    if (what === 'a prompt') await engine.call('tasks.prompt', { id, text: '[[shell touch fixed]]' })
    else await engine.call('github.startLoop', { taskId: id, merges: true })
    await taskReaches(engine, id, { stage: 'needs-you', reason: 'Its pull-request loop is paused.' })
    expect(pull.head).toBe(first)
    await engine.call('tasks.continue', { id })
    if (what === 'a prompt') await pushed('fixed')
    pull.report(PASSED)
    await taskReaches(engine, id, what === 'a prompt' ? GREEN : { stage: 'landed' })
    expect(prompts()).toHaveLength(1)
    await engine.stop()
  },
)

test('a check that has failed and then goes away is no pass', SLOW, async ({ world, model, github }) => {
  const { engine, pull, id, pushed } = await loopIn({ world, model, github }, { finish: 'merge' })
  const lint = { ...PASSED, name: 'lint' }
  pull.report(lint, failing('[[shell touch broken-workflow]]'))
  await pushed('broken-workflow')
  pull.report(lint)
  await taskReaches(engine, id, { need: 'failed-pull', reason: /test has not passed since failing/ })
  expect(pull.state).toBe('OPEN')
  await engine.call('tasks.continue', { id })
  await taskReaches(engine, id, { stage: 'landed' })
  await engine.stop()
})

test(
  'a pull request is opened once an outage is over, also past a kill',
  SLOW,
  async ({ world, model, github }) => {
    const { engine: first, origin, projectId } = await loopIn({ world, model, github })
    github.outage = { status: 502, matching: /createPullRequest/ }
    const { id } = await startChat(first, projectId, '[[shell touch b]]', { finish: 'pull-request' })
    await taskReaches(first, id, { isParked: true, reason: /^GitHub cannot be reached.*HTTP 502/ })
    await first.kill()
    github.outage = undefined
    const engine = await TestEngine.start(world)
    await taskReaches(engine, id, { isFinished: true })
    expect([origin.pulls.length, stagesOf(first, id), engine.latest({ id })?.pull?.number]).toEqual([
      2,
      ['working'],
      2,
    ])

    github.outage = { status: 422, message: 'Not allowed', matching: /createPullRequest/ }
    const refused = await startChat(engine, projectId, '[[shell touch c]]', { finish: 'pull-request' })
    await taskReaches(engine, refused.id, { need: 'failed-pull', reason: /was not opened.*Not allowed/ })
    await engine.stop()
  },
)

test(
  'a scheduled run is queued during an outage, and is unfinished until it is merged',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, projectId } = await loopIn({ world, model, github })
    origin.protect('main', { needsApproval: true })
    const task = { projectId, prompt: '[[shell date +%N > stamp]]', finish: 'merge' } as const
    const schedule = await scheduleChat(engine, farOff(), task)
    const run = () => engine.call('schedules.run', { id: schedule.id })
    github.outage = { status: 502 }
    const { id } = (await run()).task
    github.outage = undefined
    await taskReaches(engine, id, { isFinished: true })
    origin.pull(2).report(PASSED)
    await taskReaches(engine, id, { stage: 'review', reason: /waits for an approval/ })
    await expect(run()).rejects.toThrow('is unfinished. Pull request #2 is green, and waits for an approval.')
    origin.pull(2).reviews.push({ ...asks(''), state: 'APPROVED' })
    await taskReaches(engine, id, { stage: 'landed' })
    await run()
    await engine.stop()
  },
)

test.for(['queued', 'pre-commit', 'pre-push', 'merge'])(
  'a kill at %s sends, pushes and merges nothing twice',
  SLOW,
  async (step, { world, model, github }) => {
    const {
      engine: first,
      origin,
      pull,
      id,
      hook,
      prompts,
      pushed,
    } = await loopIn({ world, model, github }, { finish: 'merge' })
    const [gate, reached] = [world.write('gate', ''), world.write('reached', '')]
    const kill = () => first.process.kill('SIGKILL')
    if (step.startsWith('pre-'))
      hook(step, `echo yes > ${reached}; while test -e ${gate}; do sleep 0.1; done`)
    if (step === 'merge') github.onRequest = (request) => request.includes('mergePullRequest') && kill()
    if (step === 'queued')
      first.client.on('event', (event) => event.type === 'session.updated' && event.session.queue && kill())
    pull.report(failing('[[shell touch fixed]]'))
    if (step.startsWith('pre-')) await until(() => world.read(reached)).then(kill)
    if (step === 'merge') await pushed('fixed').then(() => pull.report(PASSED))
    await first.exited
    rmSync(gate)
    // The agent does its work also when it is only asked to carry on.
    model.scripts.set('carry on', (dialect, body) => ({
      text: 'On.',
      call: dialect.shell('touch fixed', body),
    }))
    const engine = await TestEngine.start(world)
    if (step === 'queued') {
      await taskReaches(engine, id, { stage: 'needs-you' })
      await engine.call('tasks.continue', { id })
    }
    await pushed('fixed', engine)
    pull.report(PASSED)
    await taskReaches(engine, id, { stage: 'landed', pullLoop: undefined })
    const rounds = (await timelineOf(engine, id)).filter((text) => text.startsWith('Sent the agent'))
    expect([
      Math.max(1, rounds.length, prompts().length),
      origin.git('rev-list', '--count', pull.head),
    ]).toEqual([1, '3'])
    await engine.stop()
  },
)

test(
  'it waits out an outage of the API or of git, and says what a hook refuses',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, hook, prompts, pushed } = await loopIn(
      { world, model, github },
      { finish: 'merge' },
    )
    github.outage = { status: 502, matching: /permission/ }
    pull.comments.push(asks('[[hold]]'))
    await taskReaches(engine, id, { isParked: true, reason: /GitHub cannot be reached.*HTTP 502/ })
    github.outage = undefined
    await until(() => model.holding === 1)
    await engine.call('tasks.prompt', { id, text: '[[shell touch fixed]]' })
    const ssh = world.write('home/.ssh/config', 'Host github.com\n  HostName nowhere.invalid\n')
    hook('pre-push', 'echo Lint says no; exit 1')
    model.release()
    await taskReaches(engine, id, { reason: /GitHub cannot be reached/ })
    renameSync(world.write('empty', ''), ssh)
    await taskReaches(engine, id, { need: 'failed-pull', reason: /not pushed/, output: /Lint says no/ })
    hook('pre-push', 'true')
    await engine.call('tasks.continue', { id })
    await pushed('fixed')
    expect([prompts().length, origin.pulls.length]).toEqual([1, 1])
    await engine.stop()
  },
)

test(
  'it ends with a closed pull request, an archived task, or when it is switched off',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, pull, id, projectId, repository, prompts } = await loopIn({ world, model, github })
    const start = () => engine.call('github.startLoop', { taskId: id })
    const isOff = async () => {
      await taskReaches(engine, id, { pullLoop: undefined })
      expect((await engine.call('workflows.list', {})).workflows).toEqual([])
    }
    await muster(world, ['pr', 'Change', '--off'])
    await isOff()
    await start()
    expect((await engine.call('tasks.update', { id, finish: 'merge' })).task.pullLoop?.merges).toBe(true)
    await engine.call('github.startLoop', { taskId: id, merges: false })
    const { task } = await engine.call('tasks.update', { id, fixRounds: 3 })
    expect(task.pullLoop).toMatchObject({ merges: false, rounds: 3 })
    await engine.call('tasks.update', { id, finish: 'review' })
    await isOff()
    await start()
    await engine.call('tasks.archive', { id })
    await isOff()
    await expect(start()).rejects.toThrow('is archived')
    await engine.call('tasks.restore', { id })
    await start()
    await engine.call('projects.remove', { id: projectId })
    await engine.call('projects.add', { path: repository, trust: true })
    await isOff()
    await start()
    pull.close()
    pull.comments.push(asks('Too late'))
    await isOff()
    await expect(start()).rejects.toThrow('Pull request #1 is closed.')
    expect(prompts()).toEqual([])
    await engine.stop()
  },
)

test('no more agents are fixing at once than there are slots', SLOW, async ({ world, model, github }) => {
  const { engine, origin, projectId, prompts } = await loopIn({ world, model, github })
  await engine.call('settings.update', { values: { maxWorking: 1 } })
  const other = await startChat(engine, projectId, '[[shell touch b]]', { finish: 'pull-request' })
  await taskReaches(engine, other.id, { isFinished: true })
  origin.pull(1).report(failing('[[hold]]'))
  await until(() => model.holding === 1)
  origin.pull(2).report(failing('[[say Done]]'))
  await taskReaches(engine, other.id, { reason: /Waiting for a slot/ })
  expect(prompts()).toHaveLength(1)
  model.release()
  await until(() => prompts().length === 2)
  await engine.stop()
})

test('a fix that is rewound before it could be pushed stays here', SLOW, async ({ world, model, github }) => {
  const { engine, pull, id, rewind } = await loopIn({ world, model, github })
  const { checkpoints } = await engine.call('checkpoints.list', { taskId: id })
  const first = pull.head
  pull.report(failing('[[hold]]'))
  await until(() => model.holding === 1)
  github.outage = { status: 502 }
  model.release()
  await taskReaches(engine, id, { reason: /GitHub cannot be reached/ })
  await rewind(checkpoints.find(({ kind }) => kind === 'before-turn')?.id ?? '')
  github.outage = undefined
  await taskReaches(engine, id, { need: 'failed-pull', reason: /has changes that #1 lacks/ })
  expect(pull.head).toBe(first)
  await engine.stop()
})

test(
  'commits of the local base that GitHub lacks are not pushed with a turn',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, pull, id, repository, git, pushed } = await loopIn({ world, model, github })
    const first = pull.head
    await taskReaches(engine, id, { stage: 'review' })
    world.commit(repository, { private: '' }, 'Not yet')
    await engine.call('tasks.updateFromBase', { id })
    await engine.call('tasks.prompt', { id, text: '[[shell touch more]]' })
    await taskReaches(engine, id, { need: 'failed-pull', reason: /would carry 1 commit \("Not yet"\)/ })
    expect(pull.head).toBe(first)
    git('push', '--quiet', 'origin', 'main')
    await engine.call('tasks.continue', { id })
    await pushed('more')
    await engine.stop()
  },
)

test(
  'where the base has checks, a pull request without any yet is still at work',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, id } = await loopIn({ world, model, github })
    await taskReaches(engine, id, { stage: 'review', reason: /no check has run/ })
    origin.checks.push({ ...PASSED, id: 1, commit: origin.tip('main') ?? '' })
    await engine.call('github.startLoop', { taskId: id })
    expect((await taskReaches(engine, id, { reason: 'Waiting for checks on #1.' })).isParked).toBe(true)
    await engine.stop()
  },
)

test.for(['terminal', 'chat'] as const)(
  'Claude Code is resumed for its round: %s',
  SLOW,
  async (mode, { world, model, github }) => {
    installClaude(world, model, [world.path('home', 'api')])
    world.write('home/.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash'] } }))
    const { engine, pull, id, pushed } = await loopIn(
      { world, model, github },
      { provider: 'claude', mode, finish: 'merge' },
    )
    const obeyed: string[] = []
    // In a terminal it wraps a long paste in tags, where the scripted model does not look.
    model.scripts.set('', (dialect, body) => {
      const [command = 'true'] =
        JSON.stringify(body.messages)
          .match(/touch \w+(?=]])/g)
          ?.slice(-1) ?? []
      obeyed.push(command)
      return { text: 'Fixing it.', call: dialect.shell(command, body) }
    })
    await engine.call('sessions.stop', { id: engine.latest({ id })?.sessionId ?? '' })
    pull.report(failing('Wrong.\n[[shell touch fixed]]'))
    await pushed('fixed')
    pull.comments.push(asks('[[shell touch polished]]'))
    await pushed('polished')
    pull.report(PASSED)
    await taskReaches(engine, id, { stage: 'landed' })
    expect([obeyed, stagesOf(engine, id)]).toEqual([
      ['touch fixed', 'touch polished'],
      ['working', 'landed'],
    ])
    await engine.stop()
  },
)

test(
  'a round waits out a usage limit without a slot, and none begins over budget',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, pull, id, projectId, prompts, pushed } = await loopIn({ world, model, github })
    model.scripts.set('limit has', (dialect, body) => ({
      text: '',
      call: dialect.shell('touch fixed', body),
    }))
    pull.report(failing('[[limit 4]]'))
    await taskReaches(engine, id, { isParked: true, reason: /limit/ })
    await pushed('fixed')
    pull.report(PASSED)
    await taskReaches(engine, id, GREEN)

    await engine.call('tasks.update', { id, budget: { tokens: 1 } })
    pull.comments.push(asks('[[shell touch more]]'))
    await engine.call('github.refresh', { projectId })
    await taskReaches(engine, id, { need: 'over-budget' })
    await engine.call('tasks.update', { id, budget: null })
    await pushed('more')
    expect(prompts()).toHaveLength(2)
    await engine.stop()
  },
)

test.for(['claude', 'codex'])(
  '%s resolves a conflict in the sandbox, and Muster pushes and merges',
  { ...SLOW, tags: ['slow', 'linux'] },
  async (provider, { world, model, github }) => {
    world.env.MUSTER_GITHUB_POLL_MS = '100'
    const { engine, repository, start, running } = await sandboxIn(world, model)
    github.signIn('github.com')
    const origin = github.publish(repository)
    const { id } = await start({ provider }, 'echo two > a', { mode: 'chat', finish: 'merge' })
    await taskReaches(engine, id, { isFinished: true })
    const pull = origin.pull(1)
    const resolve = running(provider, 'git merge --no-edit origin/main; echo both > a; git commit -am Merged')
    const command = /bash [^\]]+/.exec(resolve)?.[0] ?? ''
    model.scripts.set('conflict with origin/main', (dialect, body) => ({
      text: 'Merging.',
      call: dialect.sandboxed?.(command) ?? dialect.shell(command, body),
    }))
    const theirs = origin.commit('main', { a: 'theirs\n' })
    await until(
      () => origin.git('rev-list', pull.head).includes(theirs),
      () => engine.latest({ id })?.reason,
      60_000,
    )
    pull.report(PASSED)
    const { isSandboxed } = await taskReaches(engine, id, { stage: 'landed' })
    expect([isSandboxed, origin.git('ls-tree', '--name-only', 'main'), origin.git('show', 'main:a')]).toEqual(
      [true, 'a\nmuster.json', 'both'],
    )
    await engine.stop()
  },
)
