import { expect } from 'vitest'
import { TestEngine } from './engine'
import { test } from './fixtures'
import type { RealAgent } from './real-agents'
import { until } from './until'

export function testTranscripts(agents: RealAgent[]): void {
  test.for(agents)(
    '$label’s transcript is discovered, followed, searched, counted, forked and resumed',
    { tags: ['slow'] },
    async (agent, { world, model }) => {
      const repository = world.repository()
      agent.install(world, model, [repository])
      const first = await TestEngine.start(world)
      const task = await first.task(repository)
      const id = await first.session({
        provider: agent.provider,
        taskId: task.id,
        model: agent.model,
        prompt: 'Mind the walrus [[say Noted]]',
      })
      await first.reaches(id, { state: 'idle' })

      // A second engine, which knows the conversation only from what is on disk and from its receipt.
      world.env.MUSTER_HOME = world.path('other')
      const engine = await TestEngine.start(world)
      const discover = async () =>
        (await engine.call('transcripts.discover', { workspace: repository })).transcripts
      const { locator, ...found } = await until(async () => (await discover())[0])
      expect([locator, found]).toMatchObject([
        { provider: agent.provider, id: first.history(id).at(-1)?.conversationId },
        { cwd: task.path, project: repository },
      ])
      const followed = await engine.follow(locator)
      await expect.poll(followed.texts).toEqual(['Mind the walrus [[say Noted]]', 'Noted'])

      await first.call('sessions.prompt', { id, text: 'Write [[shell touch x && echo otter$((1+1))]]' })
      if (agent.question) await first.answer(id, agent.question)
      await expect
        .poll(() => followed.messages().slice(2))
        .toMatchObject([
          { role: 'user' },
          { role: 'assistant', text: expect.stringContaining('Calling a tool.') },
          { role: 'tool_call', command: 'touch x && echo otter$((1+1))' },
          { role: 'tool', text: expect.stringContaining('otter2') },
          { role: 'assistant', text: expect.stringContaining('Tool finished.') },
        ])
      await first.reaches(id, { state: 'idle' })
      expect(followed.changes().map(({ type, sequence, skipped }) => [type, sequence, skipped])).toEqual(
        followed.changes().map((_, index) => [index ? 'appended' : 'snapshot', index + 1, 0]),
      )
      await expect
        .poll(() => followed.states().join())
        .toBe(agent.question ? 'idle,busy,waiting,busy,idle' : 'idle,busy,idle')
      expect(await engine.search('otter2')).toMatchObject([
        { locator, index: 5, snippet: expect.stringContaining('otter2') },
      ])
      await expect(engine.call('transcripts.resume', { locator, fork: false })).rejects.toMatchObject({
        kind: 'conflict',
      })

      await engine.call('projects.add', { path: repository, trust: true })
      if (agent.provider === 'gemini')
        await expect(engine.call('transcripts.resume', { locator })).rejects.toThrow('cannot fork')
      else {
        const { session, forked } = await engine.call('transcripts.resume', { locator })
        expect([forked, session.cwd]).toEqual([true, task.path])
        await engine.turn(session.id, 'Only in the fork')
        expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('Mind the walrus')
        const fork = await until(async () => (await discover()).find((one) => one.locator.id !== locator.id))
        await expect
          .poll((await engine.follow(fork.locator)).texts)
          .toEqual([...followed.texts(), 'Only in the fork', 'Scripted reply.'])
        await engine.call('sessions.stop', { id: session.id })
      }

      await first.kill()
      await expect.poll(() => followed.states().at(-1)).toBe('persisted')
      await expect
        .poll(() => world.processes().filter(({ command }) => !/cli\.js serve|supervisor\.js/.test(command)))
        .toEqual([])
      const { session } = await engine.call('transcripts.resume', { locator, fork: false })
      await engine.turn(session.id, 'Back [[say Resumed]]')
      await expect.poll(() => followed.texts().at(-1)).toBe('Resumed')
      expect(JSON.stringify(model.turns.at(-1)?.body)).toMatch(/^(?!.*Only in the fork).*otter2/)
      await expect.poll(async () => (await engine.call('usage.summary', {})).total).toMatchObject(model.sent)
      await engine.stop()
    },
  )
}
