import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { installAskingPi, installZotStandIn } from './agents'
import { TestEngine } from './engine'
import { test } from './fixtures'
import type { ModelServer } from './model-server'
import type { RealAgent } from './real-agents'
import { until } from './until'
import { isWindows } from './world'
import type { World } from './world'

export const ZOT: RealAgent = {
  provider: 'zot',
  name: 'zot',
  label: 'the zot stand-in',
  model: 'second',
  install: installZotStandIn,
}
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

const isTold = (request: string) => request.includes('Mind the narwhal')
/** A flag of each agent whose effect the model can see. OpenCode has none. */
const OWN_FLAGS: Record<string, [string[], (request: string) => boolean]> = {
  claude: [['--append-system-prompt', 'Mind the narwhal'], isTold],
  codex: [['-c', 'developer_instructions="Mind the narwhal"'], isTold],
  pi: [['--append-system-prompt', 'Mind the narwhal'], isTold],
  qwen: [['--append-system-prompt', 'Mind the narwhal'], isTold],
  gemini: [['--include-directories', '/usr/share/misc'], (request) => request.includes('/usr/share/misc')],
  copilot: [['--excluded-tools=bash'], (request) => !request.includes('"name":"bash"')],
}

/** As `mmss`, since macOS has no `etimes`. */
const ageOf = (pid: number | undefined) =>
  pid ? Number(String(execFileSync('ps', ['-o', 'etime=', '-p', String(pid)])).replace(':', '')) : 0

export async function startChat(
  agent: RealAgent,
  world: World,
  model: ModelServer,
  files?: Record<string, string>,
) {
  const repository = world.repository('api', files)
  ;(agent.provider === 'pi' ? installAskingPi : agent.install)(world, model, [repository])
  const engine = await TestEngine.start(world)
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const id = await engine.session({ provider: agent.provider, taskId: task.id, mode: 'chat' })
  await engine.reaches(id, { state: 'idle', evidence: 'protocol' })
  const send = (text: string, more = {}) => engine.call('sessions.prompt', { id, text, ...more })
  const lastRequest = () => JSON.stringify(model.turns.at(-1))
  const modelUsed = () => `${model.turns.at(-1)?.path} ${model.turns.at(-1)?.body.model}`
  const changes = [
    () => engine.call('sessions.setModel', { id, model: agent.model ?? '' }),
    () => engine.call('sessions.setReasoning', { id, reasoning: 'low' }),
    () => engine.call('sessions.clear', { id }),
    () => engine.call('sessions.compact', { id }),
  ]
  const expectLocked = async () => {
    for (const change of changes) await expect(change()).rejects.toMatchObject({ kind: 'busy' })
  }
  return {
    engine,
    task,
    id,
    send,
    lastRequest,
    modelUsed,
    expectLocked,
    newModel: agent.model?.split('/').at(-1) ?? '',
  }
}

/** What every chat provider must do. */
export function testConformance(agents: RealAgent[]): void {
  test.for(agents)(
    '$label: turn, stream, allow, deny, interrupt, model change, error, crash and resume',
    { tags: ['posix'] },
    async (agent, { world, model }) => {
      const { engine, task, id, send, lastRequest, modelUsed, expectLocked, newModel } = await startChat(
        agent,
        world,
        model,
      )
      await engine.call('chat.open', { id })

      expect(await send('Mind the walrus [[hold]]')).toMatchObject({ delivery: 'confirmed' })
      const streamed = () =>
        engine.messages.flatMap(({ method, params }) => (method === 'chat.items' ? params.items : []))
      await until(
        () => streamed().some(({ kind, text }) => kind === 'assistant' && text.includes('Thinking it over')),
        () => engine.screen(id),
      )
      await engine.reaches(id, { state: 'busy', lock: 'turn' })
      await expectLocked()
      model.release()
      await engine.reaches(id, { state: 'idle', outcome: 'done', unread: true })
      expect(engine.states(id)).toEqual(['starting', 'idle', 'busy', 'idle'])
      expect((await engine.said(id)).map(({ kind, text }) => [kind, text.trim()])).toEqual([
        ['user', 'Mind the walrus [[hold]]'],
        ['assistant', 'Thinking it over.'],
      ])

      await send('Write [[shell touch allowed && echo made]]')
      if (agent !== ZOT) {
        await engine.reaches(id, { state: 'waiting' })
        expect(existsSync(`${task.path}/allowed`)).toBe(false)
        const { command, input } = await engine.decide(id, 'allow')
        expect(command ?? input).toContain('touch allowed && echo made')
      }
      await engine.reaches(id, { state: 'idle', outcome: 'done' })
      expect(existsSync(`${task.path}/allowed`)).toBe(true)
      expect((await engine.items(id)).filter(({ kind }) => kind === 'tool')).toMatchObject([
        {
          status: 'done',
          command: expect.stringContaining('touch allowed'),
          output: expect.stringContaining('made'),
        },
      ])

      if (agent === ZOT)
        console.log('Skipped for zot: allow and deny, because its protocol has no approvals.')
      else {
        await send('Write [[shell touch denied]]')
        await engine.decide(id, 'deny')
        await engine.reaches(id, { state: 'idle' })
        await send('Write [[shell touch abandoned]]')
        const abandoned = await engine.request(id)
        await engine.call('sessions.interrupt', { id })
        await engine.reaches(id, { state: 'idle' })
        await expect(
          engine.call('requests.answer', { id: abandoned.id, option: abandoned.options[0]?.id ?? '' }),
        ).rejects.toMatchObject({ kind: 'not_found' })
        expect(['denied', 'abandoned'].filter((name) => existsSync(`${task.path}/${name}`))).toEqual([])
      }

      await send('Ponder [[hold]]')
      await until(() => model.holding)
      expect(modelUsed()).not.toContain(newModel)
      await engine.call('sessions.interrupt', { id })
      await engine.reaches(id, { state: 'idle', outcome: 'interrupted' })
      // It drops the turn, but keeps the request open.
      if (agent.label === 'old Codex') model.release()
      await until(() => model.holding === 0)

      await engine.call('sessions.setModel', { id, model: agent.model ?? '' })
      await engine.turn(id, 'Again')
      expect(modelUsed()).toContain(newModel)
      expect(await engine.turn(id, 'Break [[error 400]]')).toMatchObject({
        outcome: 'failed',
        detail: expect.stringContaining('Scripted error'),
      })

      await send('Ponder more [[hold]]')
      await until(() => model.holding)
      const before = (await engine.items(id)).map((item) => item.id)
      process.kill(engine.history(id).at(-1)?.pid ?? NaN, 'SIGKILL')
      await engine.reaches(id, { state: 'exited', outcome: 'failed', detail: /SIGKILL/, unread: true })
      await until(() => model.holding === 0)
      await engine.call('sessions.resume', { id })
      await engine.reaches(id, { state: 'idle' })
      expect(await engine.turn(id, 'Back [[say Still here]]')).toMatchObject({ outcome: 'done' })
      expect(lastRequest()).toContain('Mind the walrus')
      expect(modelUsed()).toContain(newModel)
      expect((await engine.items(id)).map((item) => item.id).slice(0, before.length)).toEqual(before)
      await engine.stop()
      expect(world.processes()).toEqual([])
    },
  )

  test.for(agents)(
    '$label: a turn is prepared under the lock, and a cancelled preparation reaches nobody',
    { tags: ['posix'] },
    async (agent, { world, model }) => {
      const beforeTurn =
        'echo run >> ~/runs; echo "fresh-$(($(wc -l < ~/runs)))"; until [ -e ~/go ]; do sleep 0.05; done'
      const files = { 'muster.json': JSON.stringify({ beforeTurn }) }
      const { engine, id, send, lastRequest, modelUsed, expectLocked, newModel } = await startChat(
        agent,
        world,
        model,
        files,
      )
      const sent = send('Mind the walrus')
      // In the same write as the prompt, so the lock must be held from its first instant.
      await expectLocked()
      await until(() => world.read('home/runs'))
      expect(await engine.call('system.ping', {})).toEqual({})
      expect((await engine.call('sessions.interrupt', { id })).session).toMatchObject({
        state: 'idle',
        outcome: 'interrupted',
      })
      expect((await sent).delivery).not.toBe('confirmed')
      expect([model.turns, world.pidOf(/wc -l/)]).toEqual([[], undefined])
      const [message] = await engine.said(id)
      expect(message).toMatchObject({ text: 'Mind the walrus', status: 'not-sent' })

      await engine.call('sessions.setModel', { id, model: agent.model ?? '' })
      world.write('home/go', '')
      expect(await engine.call('chat.retry', { id, itemId: message.id })).toMatchObject({
        delivery: 'confirmed',
      })
      await engine.reaches(id, { state: 'idle', outcome: 'done' })
      expect([/walrus[^"]*fresh-2/.test(lastRequest()), lastRequest().includes('fresh-1')]).toEqual([
        true,
        false,
      ])
      expect(modelUsed()).toContain(newModel)
      expect((await engine.said(id)).map(({ kind, status }) => [kind, status])).toEqual([
        ['user', undefined],
        ['assistant', undefined],
      ])

      await engine.call('sessions.clear', { id })
      await engine.turn(id, 'Anew')
      expect(lastRequest()).not.toContain('walrus')
      expect((await engine.said(id))[0]?.text).toBe('Anew')
      await engine.stop()
    },
  )

  test.for(agents)(
    '$label: after Stop nothing more runs, and a message is either delivered or marked as not sent',
    { tags: ['slow', 'posix'] },
    async (agent, { world, model }) => {
      const { engine, task, id, send, lastRequest } = await startChat(agent, world, model)
      await send('Wait [[shell touch started; sleep 7003; touch late]]')
      if (agent !== ZOT) await engine.decide(id, 'allow')
      // By then Codex has put it among its background terminals.
      await until(() => existsSync(`${task.path}/started`) && ageOf(world.pidOf('sleep 7003')) >= 1)
      const { delivery, promptId } = await send('Turn left', { steer: true })
      await engine.call('sessions.interrupt', { id })
      await engine.reaches(id, { state: 'idle', outcome: 'interrupted' })
      await until(() => !world.pidOf('sleep 7003'))

      await send('Again')
      await engine.reaches(id, { state: 'idle', outcome: 'done' })
      expect([existsSync(`${task.path}/late`), JSON.stringify(model.turns).includes('Turn left')]).toEqual([
        false,
        false,
      ])
      if (delivery === 'queued') await engine.call('sessions.continue', { id })
      else {
        expect(await engine.items(id)).toContainEqual(
          expect.objectContaining({ text: 'Turn left', status: 'not-sent' }),
        )
        await engine.call('chat.retry', { id, itemId: promptId })
      }
      await until(() => lastRequest().includes('Turn left'))
      await engine.stop()
    },
  )

  test.for(agents)(
    '$label: a resume opens the present conversation, and its replay reads as the chat did',
    { tags: ['slow', 'posix'] },
    async (agent, { world, model }) => {
      const { engine, id, send, lastRequest } = await startChat(agent, world, model)
      const restart = async () => {
        await engine.call('sessions.stop', { id })
        await engine.call('sessions.resume', { id })
        return engine.reaches(id, { state: 'idle' })
      }
      const outline = async () =>
        (await engine.said(id)).map(({ kind, text, status }) => `${kind} ${status ?? text.trim()}`)
      await engine.turn(id, 'Mind the walrus')
      await engine.call('sessions.clear', { id })
      const { capabilities = [] } = await restart()
      await engine.turn(id, '<div>Mind the otter</div>')
      if (agent !== ZOT) {
        await send('Write [[shell touch denied]]')
        await engine.decide(id, 'deny')
        await engine.reaches(id, { state: 'idle' })
      }
      await restart()
      await engine.turn(id, 'Again')
      expect([lastRequest().includes('walrus'), lastRequest().includes('otter')]).toEqual([false, true])

      if (capabilities.includes('switchMode')) {
        const live = await outline()
        await engine.call('sessions.setMode', { id, mode: 'terminal' })
        await engine.reaches(id, { state: 'idle', lock: undefined })
        await engine.call('sessions.setMode', { id, mode: 'chat' })
        expect(await outline()).toEqual(live)
      }
      await engine.stop()
    },
  )

  test.for(agents.filter(({ provider }) => provider in OWN_FLAGS))(
    '$label: the user’s own flags apply beside Muster’s',
    { tags: ['slow'] },
    async (agent, { world, model }) => {
      const { engine, task, lastRequest, modelUsed, newModel } = await startChat(agent, world, model)
      const [args, effect] = OWN_FLAGS[agent.provider]
      const id = await engine.session({
        provider: agent.provider,
        taskId: task.id,
        mode: 'chat',
        model: agent.model,
        args,
      })
      await engine.turn(id, 'Hello')
      expect(modelUsed()).toContain(newModel)
      expect(effect(lastRequest())).toBe(true)
      await engine.stop()
    },
  )

  test.for(agents)('$label does what it declares', async (agent, { world, model }) => {
    const { engine, id, send, lastRequest } = await startChat(agent, world, model)
    const { capabilities = [], usage } = await engine.turn(id, 'Mind the walrus')
    if (usage?.outputTokens !== undefined) expect(usage).toMatchObject({ inputTokens: 100, outputTokens: 20 })
    const can = (capability: string) => capabilities.some((own) => own === capability)

    if (can('images')) {
      await send('Look', { images: [{ mimeType: 'image/png', data: PIXEL }] })
      await engine.reaches(id, { state: 'idle', outcome: 'done' })
      // A model that the CLI does not know to have eyes gets a note instead.
      if (agent !== ZOT) expect(lastRequest()).toMatch(/image/i)
    }

    await send('Ponder [[hold]]')
    await until(() => model.holding)
    expect((await send('Turn left', { steer: true })).delivery).toBe(can('steer') ? 'confirmed' : 'queued')
    model.release()
    await until(() => lastRequest().includes('Turn left'))
    await engine.reaches(id, { state: 'idle', queue: undefined })
    expect((await engine.items(id)).filter(({ kind, status }) => kind === 'user' && status)).toEqual([])

    if (can('reasoning') && agent.provider !== 'pi') {
      await engine.call('sessions.setReasoning', { id, reasoning: 'low' })
      await engine.turn(id, 'Quickly')
      expect(lastRequest()).toMatch(/effort":"low"/)
    }
    if (can('permissions')) {
      const permissions = agent.provider === 'codex' ? 'ask' : 'plan'
      await engine.call('sessions.setPermissions', { id, permissions })
      expect((await engine.call('chat.options', { id })).current).toMatchObject({ permissions })
    }

    if (can('switchMode') && isWindows)
      console.log(
        'Skipped on Windows: the switch to a terminal, since Wine gives an agent no screen to try it on.',
      )
    else if (can('switchMode')) {
      await engine.call('sessions.setMode', { id, mode: 'terminal' })
      await engine.turn(id, 'Mind the otter')
      await until(() => lastRequest().includes('otter'))
      expect(lastRequest()).toContain('walrus')
      await engine.reaches(id, { state: 'idle', lock: undefined })
      await engine.call('sessions.setMode', { id, mode: 'chat' })
      const said = (await engine.items(id)).filter(({ kind }) => kind === 'user').map(({ text }) => text)
      expect([said[0], said.at(-1)]).toEqual(['Mind the walrus', 'Mind the otter'])
      await engine.turn(id, 'Once more')
      expect(lastRequest()).toContain('otter')
      expect(engine.states(id)).not.toContain('exited')
    }

    const compacted = engine.call('sessions.compact', { id })
    if (can('compact'))
      await compacted.then(() => until(() => engine.history(id).some(({ lock }) => lock === 'compacting')))
    else await expect(compacted).rejects.toMatchObject({ kind: 'unsupported' })
    await engine.reaches(id, { state: 'idle', lock: undefined })
    await engine.stop()
  })
}
