import { existsSync, readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { startChat } from '../support/conformance'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS, OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const PI = OTHER_AGENTS.filter(({ provider }) => provider === 'pi')

test.for([...CORE_AGENTS, ...OLD_AGENTS, ...PI])(
  '$label: a rewind takes back the conversation and the files, through a restart, and can be undone',
  async (agent, { world, model }) => {
    const chat = await startChat(agent, world, model, { 'muster.json': '{"beforeTurn": "echo fresh"}' })
    const { task, id, send, lastRequest } = chat
    let { engine } = chat
    const mine = async () => (await engine.items(id)).filter(({ kind }) => kind === 'user')
    await engine.turn(id, 'Mind the walrus [[say First]]')
    await send('Mind the otter [[shell echo fish > otter]]')
    await engine.decide(id, 'allow')
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    await engine.turn(id, 'Mind the seal')
    const before = await engine.said(id)
    const [walrus, otter] = await mine()

    const { session } = await engine.call('chat.rewind', { id, itemId: otter.id, files: true })
    expect(session).toMatchObject({ state: 'idle', rewound: { messages: 2, files: true } })
    expect([await engine.said(id), existsSync(`${task.path}/otter`)]).toEqual([before.slice(0, 2), false])
    expect((await engine.call('tasks.list', {})).tasks[0]?.lastReply).toBe('First')

    await engine.stop()
    engine = await TestEngine.start(world)
    await engine.call('chat.undoRewind', { id })
    expect([await engine.said(id), readFileSync(`${task.path}/otter`, 'utf8')]).toEqual([before, 'fish\n'])
    await engine.turn(id, 'Mind the puffin')
    expect(lastRequest()).toMatch(/walrus.*otter.*seal.*puffin/)

    await engine.call('chat.rewind', { id, itemId: otter.id })
    expect(existsSync(`${task.path}/otter`)).toBe(true)
    await engine.call('sessions.setMode', { id, mode: 'terminal' })
    await engine.turn(id, 'Mind the heron')
    expect(lastRequest()).toMatch(/walrus.*heron/)
    expect(lastRequest()).not.toMatch(/Mind the (otter|seal|puffin)/)
    await engine.reaches(id, { state: 'idle', lock: undefined })
    await engine.call('sessions.setMode', { id, mode: 'chat' })
    await expect(engine.call('chat.undoRewind', { id })).rejects.toMatchObject({ kind: 'conflict' })

    const [first, heron, ...others] = await mine()
    expect([first, others]).toMatchObject([{ id: walrus.id, text: walrus.text, context: walrus.context }, []])
    await expect(engine.call('chat.rewind', { id, itemId: heron.id, files: true })).rejects.toThrow(
      /No checkpoint/,
    )
    await engine.call('chat.rewind', { id, itemId: heron.id })
    await engine.turn(id, 'Mind the tern')
    expect([/walrus/.test(lastRequest()), /heron/.test(lastRequest())]).toEqual([true, false])

    await engine.call('chat.rewind', { id, itemId: walrus.id, files: true })
    expect([await engine.said(id), existsSync(`${task.path}/otter`)]).toEqual([[], false])
    await engine.turn(id, 'Anew')
    expect(lastRequest()).not.toContain('Mind the')
    await engine.stop()
    expect(world.processes()).toEqual([])
  },
)

test.for(CORE_AGENTS)(
  '$label goes back across a compaction, and past a failed turn',
  async (agent, { world, model }) => {
    const { engine, id, lastRequest } = await startChat(agent, world, model)
    const rewindTo = async (wanted: string) =>
      engine.call('chat.rewind', {
        id,
        itemId: (await engine.items(id)).find(({ text }) => text?.startsWith(wanted)).id,
      })
    await engine.turn(id, 'Mind the walrus [[say Tusks]]')
    await engine.turn(id, 'Mind the otter [[say Whiskers]]')
    await engine.turn(id, '/compact')
    await engine.turn(id, 'Break [[error 400]]')
    expect((await rewindTo('Break')).session.trouble).toBeUndefined()
    expect((await engine.call('chat.undoRewind', { id })).session.trouble).toMatchObject({ kind: 'failed' })

    await rewindTo('/compact')
    await engine.turn(id, 'Again')
    expect(lastRequest()).toMatch(/"Tusks".*"Whiskers"/)
    await engine.turn(id, '/compact')
    await rewindTo('Mind the otter')
    await engine.turn(id, 'Once more')
    expect([/"Tusks"/.test(lastRequest()), /otter/.test(lastRequest())]).toEqual([true, false])
    await engine.stop()
  },
)

test.for(CORE_AGENTS)(
  '$label: a rewind to a steered message, and none during a turn',
  async (agent, { world, model }) => {
    const { engine, id, send, lastRequest } = await startChat(agent, world, model)
    const { promptId: first } = await send(
      'Wait [[shell touch started; until [ -e ~/go ]; do sleep 0.05; done; echo]]',
    )
    await engine.decide(id, 'allow')
    await engine.reaches(id, { state: 'busy' })
    await expect(engine.call('chat.rewind', { id, itemId: first })).rejects.toMatchObject({ kind: 'busy' })
    const { promptId: itemId } = await send('Turn left', { steer: true })
    world.write('home/go', '')
    await until(() => lastRequest().includes('Turn left'))
    await engine.reaches(id, { state: 'idle' })

    const before = await engine.said(id)
    const rewound = engine.call('chat.rewind', { id, itemId })
    if (agent.provider === 'codex') {
      await expect(rewound).rejects.toThrow(/joined a running turn/)
      expect(await engine.said(id)).toEqual(before)
    } else {
      await rewound
      await engine.turn(id, 'Again')
      expect([/touch started/.test(lastRequest()), /Turn left/.test(lastRequest())]).toEqual([true, false])
    }
    await engine.stop()
  },
)

test('rewinds add up to one Undo, keep what was never sent, and are not undone into a conversation that is open elsewhere', async ({
  world,
  model,
}) => {
  const { engine, task, id, send } = await startChat(CORE_AGENTS[0], world, model)
  const { promptId: first } = await send('Mind the walrus [[shell touch walrus]]')
  await engine.decide(id, 'allow')
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  const { promptId: second } = await send('Wait [[shell touch otter; sleep 7004]]')
  await engine.decide(id, 'allow')
  await until(() => world.pidOf('sleep 7004'))
  await send('Turn left', { steer: true })
  await engine.call('sessions.interrupt', { id })
  const { conversationId = '' } = await engine.reaches(id, { state: 'idle' })
  const before = await engine.said(id)

  await engine.call('chat.rewind', { id, itemId: second, files: true })
  const { session } = await engine.call('chat.rewind', { id, itemId: first })
  expect(session.rewound).toEqual({ messages: 2, files: true })
  expect(await engine.said(id)).toMatchObject([{ text: 'Turn left', status: 'not-sent' }])

  const other = await engine.call('transcripts.resume', {
    locator: { provider: 'claude', id: conversationId },
    taskId: task.id,
    mode: 'chat',
  })
  await expect(engine.call('chat.undoRewind', { id })).rejects.toThrow(/is open/)
  expect([
    (await engine.call('sessions.get', { id })).session.state,
    existsSync(`${task.path}/otter`),
  ]).toEqual(['idle', false])
  await engine.call('sessions.remove', { id: other.session.id })
  await engine.call('chat.undoRewind', { id })
  expect([await engine.said(id), existsSync(`${task.path}/otter`)]).toEqual([before, true])
  await engine.stop()
})
