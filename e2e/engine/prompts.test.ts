import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { promptStub, status, waitForKey } from '../support/stubs'
import { until } from '../support/until'

const END_TURN = '\x06'
const DIALOG = '\x02'

async function start(engine: TestEngine, ...traits: string[]) {
  const stub = promptStub(engine.world, ...traits)
  const id = await engine.session({ provider: 'custom', command: stub.command })
  await engine.reaches(id, {
    state: traits.includes('silent') || traits.includes('late') ? 'unknown' : 'idle',
  })
  const send = (text: string) => engine.call('sessions.prompt', { id, text })
  const queue = () => engine.history(id).at(-1)?.queue
  return { ...stub, id, send, queue, texts: () => stub.submitted().map(({ text }) => text) }
}

test('prompts wait for the turn to end, go in order, and can be edited, paused or removed', async ({
  engine,
}) => {
  const { id, send, queue, texts } = await start(engine)
  expect(await send('first')).toMatchObject({ delivery: 'confirmed' })
  const [second, third] = [await send('second'), await send('third'), await send('fourth')]
  expect(second?.delivery).toBe('queued')
  expect(queue()?.[0]).toMatchObject({ preview: 'second', waits: 'Waits for this turn to end' })
  const which = { sessionId: id, id: second?.promptId ?? '' }
  await engine.call('prompts.update', { ...which, text: 'second, edited', paused: true })
  await engine.call('prompts.remove', { sessionId: id, id: third?.promptId ?? '' })
  await engine.type(id, END_TURN)
  await engine.reaches(id, { state: 'idle' })
  expect(await engine.call('prompts.get', which)).toEqual({ text: 'second, edited' })

  await engine.call('prompts.update', which)
  await expect.poll(queue).toMatchObject([{ preview: 'fourth', waits: 'Waits for this turn to end' }])
  await engine.type(id, END_TURN)
  await expect.poll(texts).toEqual(['first', 'second, edited', 'fourth'])
  await expect(engine.call('prompts.get', which)).rejects.toMatchObject({ kind: 'not_found' })
})

test('a prompt never merges with a draft', async ({ engine }) => {
  const { id, send, queue, texts } = await start(engine)
  await engine.type(id, 'half a sen')
  expect(await send('from a script')).toMatchObject({ delivery: 'queued' })
  expect(queue()?.[0]?.waits).toMatch(/what you have typed/)
  await engine.type(id, 'tence\r')
  await engine.reaches(id, { state: 'busy' })
  await engine.type(id, END_TURN)
  await expect.poll(texts).toEqual(['half a sentence', 'from a script'])
})

test('200 KB reach a program that starts late and reads slowly, whole, as one paste and one submit', async ({
  engine,
  world,
}) => {
  const { id, log, send, queue, submitted } = await start(engine, 'late')
  const text = Array.from({ length: 8000 }, (_, line) => `${line} 世界 é 👋 line\n`).join('')
  expect(await send(text)).toMatchObject({ delivery: 'queued' })
  world.write(`${log}.go`, '')
  await expect.poll(() => queue()?.[0]?.status).not.toBe('queued')
  await engine.type(id, 'typed meanwhile')
  await engine.reaches(id, { state: 'busy', queue: undefined })
  expect(submitted()).toEqual([{ text, pastes: 1 }])
  await engine.type(id, '\r')
  await expect.poll(() => submitted()[1]?.text).toBe('typed meanwhile')
})

test('text cannot end its paste, press keys or start a command', async ({ engine }) => {
  const { send, submitted } = await start(engine)
  await send('!rm x\x1b[201~\r\x03\x02more')
  expect(submitted()).toEqual([{ text: '\\!rm x[201~\nmore', pastes: 1 }])
})

test('a dialog holds prompts back, and one that opens after the paste gets no Enter', async ({ engine }) => {
  const { id, send, queue, submitted } = await start(engine, 'interrupts')
  await engine.type(id, DIALOG)
  await engine.reaches(id, { state: 'waiting' })
  expect(await send('hello')).toMatchObject({ delivery: 'queued' })
  await engine.type(id, DIALOG)
  await expect.poll(queue).toMatchObject([{ status: 'unconfirmed' }])
  expect(submitted()).toEqual([])
})

test('a start-up menu holds prompts back', async ({ engine }) => {
  const id = await engine.run(
    `printf 'Pick one\\n  1. Dark\\n  2. Light\\n'; ${waitForKey} clear; ${status('state=idle')} read -r line; echo "got $line"; ${status('state=working')} sleep 600`,
  )
  await engine.reaches(id, { state: 'waiting' })
  expect(await engine.call('sessions.prompt', { id, text: '2 things' })).toMatchObject({ delivery: 'queued' })
  await engine.type(id, '1')
  await engine.sees(id, 'got 2 things')
})

test('only a turn that was seen to start confirms a prompt', { tags: ['slow'] }, async ({ engine }) => {
  const deaf = await start(engine, 'deaf')
  expect(await deaf.send('anyone?')).toMatchObject({ delivery: 'unconfirmed' })
  expect(deaf.queue()).toMatchObject([{ preview: 'anyone?', status: 'unconfirmed' }])
  const silent = await start(engine, 'silent')
  expect(await silent.send('hello')).toMatchObject({ delivery: 'unconfirmed' })
  expect(silent.queue()).toBeUndefined()
  expect(silent.texts()).toEqual(['anyone?', 'hello'])
})

test('a prompt for an agent that died in a shell never reaches the shell', async ({ engine, world }) => {
  const id = await engine.shell()
  const send = (text: string) => engine.call('sessions.prompt', { id, text })
  await expect(send('touch ran')).rejects.toMatchObject({ kind: 'unsupported' })
  world.script('stub', `${status('state=working')} read -r`)
  await engine.type(id, 'stub\r')
  await engine.reaches(id, { state: 'busy', evidence: 'osc7501' })
  await send('touch ran')
  process.kill(await until(() => world.pidOf(/bin\/stub$/)), 'SIGKILL')
  const queued = () => engine.history(id).at(-1)?.queue?.[0]
  await expect.poll(() => queued()?.status).toBe('paused')
  await engine.call('prompts.update', { sessionId: id, id: queued()?.id ?? '' })
  await expect.poll(() => queued()?.waits).toMatch(/agent to run in this shell/)
  await expect(send('again')).rejects.toMatchObject({ kind: 'conflict' })
  expect(await engine.screen(id)).not.toContain('touch')
})

test('queued prompts survive a kill, and a repeated request queues nothing', async ({ engine, world }) => {
  const { id, send, texts } = await start(engine)
  await send('first')
  const request = { id, text: 'kept', requestId: 'once' }
  await engine.call('sessions.prompt', request)
  await engine.kill()

  const next = await TestEngine.start(world)
  await next.call('sessions.prompt', request)
  expect((await next.call('sessions.get', { id })).session.queue).toMatchObject([
    { preview: 'kept', status: 'paused' },
  ])
  const { session } = await next.call('sessions.resume', { id })
  await next.call('prompts.update', { sessionId: id, id: session.queue?.[0]?.id ?? '' })
  await expect.poll(texts).toEqual(['first', 'kept'])
  await next.stop()
})

test('empty, oversized and too many prompts are refused', async ({ engine }) => {
  const { send } = await start(engine)
  await expect(send(' \x1b\n')).rejects.toMatchObject({ kind: 'invalid' })
  await expect(send('é'.repeat(600_000))).rejects.toMatchObject({ kind: 'too_large' })
  for (let count = 0; count <= 50; count++) await send('more')
  await expect(send('more')).rejects.toMatchObject({ kind: 'busy' })
})
