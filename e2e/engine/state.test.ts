import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { TestEngine, base64 } from '../support/engine'
import { hook, status, title, waitForKey } from '../support/stubs'
import { until } from '../support/until'

test('a program that reports over OSC 7501 is followed through a turn', async ({ engine }) => {
  const steps = [
    'state=idle',
    'state=working',
    `state=blocked:kind=permission:msg=${base64('Run <b>it</b>?\n')}`,
    'state=done',
  ]
  const id = await engine.run(`${steps.map((step) => status(step) + waitForKey).join('')} exit 2`)
  for (const wanted of [
    { state: 'idle', unread: false },
    { state: 'busy' },
    { state: 'waiting', detail: 'Run <b>it</b>?' },
    { state: 'idle', outcome: 'done', unread: true },
  ]) {
    expect(await engine.reaches(id, wanted)).toMatchObject({ evidence: 'osc7501' })
    await engine.type(id, 'x')
  }
  expect(await engine.reaches(id, { state: 'exited' })).toMatchObject({
    outcome: 'failed',
    exit: { code: 2 },
  })
  expect((await engine.call('sessions.markRead', { id })).session.unread).toBe(false)
})

test('output and typing are never taken for work', async ({ engine }) => {
  const id = await engine.run('echo "1. First"; echo "2. Second"; cat')
  await engine.reaches(id, { state: 'unknown', evidence: 'none' })
  await engine.type(id, 'hello\r')
  await engine.sees(id, 'hello\nhello')
  expect(engine.states(id)).toEqual(['starting', 'unknown'])
})

test('an interrupt that sends no stop event does not leave the agent working', async ({ engine }) => {
  const id = await engine.run(`${hook('UserPromptSubmit')} ${waitForKey} ${title('✳ Ready')} sleep 600`)
  await engine.reaches(id, { state: 'busy', evidence: 'hooks' })
  await engine.type(id, '\x1b')
  expect(await engine.reaches(id, { state: 'idle' })).toMatchObject({ evidence: 'title' })
})

test.for([
  [
    'OSC 7501',
    status('state=working'),
    status('state=working:id=child'),
    status('state=done'),
    status('state=clear:id=child'),
  ],
  [
    'hooks',
    hook('UserPromptSubmit'),
    hook('SubagentStart', { agent_id: 'child' }),
    hook('Stop'),
    hook('SubagentStop', { agent_id: 'child' }),
  ],
])(
  'a turn is done only when the child it announced over %s ends',
  async ([, start, child, end, childEnd], { engine }) => {
    const id = await engine.run(`${start} ${child} ${end} ${waitForKey} ${childEnd} sleep 600`)
    await engine.reaches(id, { state: 'busy', detail: 'A subagent is running' })
    expect(engine.states(id)).not.toContain('idle')
    await engine.type(id, 'x')
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
  },
)

test('a start-up menu needs the user', async ({ engine }) => {
  const id = await engine.run(
    `printf 'Pick a theme\\n  1. Dark\\n  2. Light\\n'; ${waitForKey} clear; ${status('state=idle')} sleep 600`,
  )
  expect(await engine.reaches(id, { state: 'waiting' })).toMatchObject({ evidence: 'screen' })
  await engine.type(id, '1')
  await engine.reaches(id, { state: 'idle' })
})

test('a shell is busy while a job holds its foreground', async ({ engine }) => {
  const id = await engine.shell()
  await engine.reaches(id, { state: 'idle', evidence: 'foreground' })
  await engine.type(id, 'sleep 500 & sleep 600\r')
  expect(await engine.reaches(id, { state: 'busy' })).toMatchObject({ detail: 'sleep 600' })
  await engine.call('sessions.interrupt', { id })
  expect(await engine.reaches(id, { state: 'idle' })).toMatchObject({ unread: false })
})

test('an agent that is killed in a shell is shown as exited, and can be started again', async ({
  engine,
  world,
}) => {
  world.script('stub', `${status('state=working')} read -r`)
  const id = await engine.shell()
  await engine.type(id, 'stub\r')
  await engine.reaches(id, { state: 'busy', evidence: 'osc7501' })
  process.kill(await until(() => world.pidOf(/bin\/stub$/)), 'SIGKILL')
  await engine.reaches(id, { state: 'idle', outcome: 'failed', unread: true })
  await expect.poll(() => engine.history(id).at(-1)?.guest).toMatchObject({ exited: true })

  const { session } = await engine.call('sessions.resume', { id })
  await engine.reaches(session.id, { state: 'busy', evidence: 'osc7501' })
})

test('an agent that speaks as soon as it replaces a subshell is known by its own command', async ({
  engine,
  world,
}) => {
  world.script('stub', `${status('state=working')} read -r`)
  const id = await engine.shell()
  await engine.type(id, '(read -r; exec stub)\r')
  await engine.reaches(id, { state: 'busy', evidence: 'foreground' })
  await engine.type(id, '\r')
  await engine.reaches(id, { state: 'busy', evidence: 'osc7501' })
  process.kill(await until(() => world.pidOf(/bin\/stub$/)), 'SIGKILL')
  await expect.poll(() => engine.history(id).at(-1)?.guest).toMatchObject({ exited: true })

  const { session } = await engine.call('sessions.resume', { id })
  await engine.reaches(session.id, { state: 'busy', evidence: 'osc7501' })
})

test.for([
  ['working', 'cut-off'],
  ['idle', undefined],
])(
  'a kill of the engine while it stops an agent that is %s leaves %s',
  async ([state, trouble], { world }) => {
    const first = await TestEngine.start(world)
    const id = await first.run(
      `trap 'kill -KILL ${first.pid}' HUP TERM INT; ${status(`state=${state}`)} while read -r; do :; done`,
    )
    await first.reaches(id, { evidence: 'osc7501' })
    await expect(first.call('sessions.stop', { id })).rejects.toThrow('connection')
    await first.exited

    const next = await TestEngine.start(world)
    const { session } = await next.call('sessions.get', { id })
    expect([session.state, session.trouble?.kind]).toEqual(['exited', trouble])
    await next.stop()
  },
)

test('hooks sent through another pane’s address land on their own session', async ({ engine, world }) => {
  const first = await engine.run(
    `echo $MUSTER_HOOK_URL > url; ${hook('Stop', { session_id: 'one' })} sleep 600`,
  )
  await engine.reaches(first, { state: 'idle', conversationId: 'one' })
  const viaFirst = hook('UserPromptSubmit', { session_id: 'two' }, world.read('home/url').trim())
  const second = await engine.run(`${hook('SessionStart', { session_id: 'two' })} ${viaFirst} sleep 600`)
  await engine.reaches(second, { state: 'busy' })
  expect(engine.states(first)).not.toContain('busy')
})

test('a storm of reports is thinned out, and its last word stands', async ({ engine }) => {
  const id = await engine.run(
    `for n in $(seq 20000); do ${status('state=working')} ${status('state=idle')} done; ${status('state=blocked')} sleep 600`,
  )
  await engine.reaches(id, { state: 'waiting' })
  expect(engine.history(id).length).toBeLessThan(4000)
})
