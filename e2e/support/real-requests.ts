import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from './engine'
import { test } from './fixtures'
import type { RealAgent } from './real-agents'
import { until } from './until'

export function testTerminalRequests(agents: RealAgent[]): void {
  test.for(agents)(
    '$label in a terminal is answered from outside or in its pane, and a stale answer approves nothing',
    async (agent, { world, model }) => {
      const cwd = world.repository()
      agent.install(world, model, [cwd])
      const engine = await TestEngine.start(world)
      const id = await engine.session({
        provider: agent.provider,
        cwd,
        prompt: 'Write [[shell touch outside]]',
      })
      const exists = (name: string) => existsSync(`${cwd}/${name}`)
      const next = async (name: string) => {
        await engine.reaches(id, { state: 'idle' })
        await engine.call('sessions.prompt', { id, text: `Write [[shell touch ${name}]]` })
      }

      await engine.request(id)
      await engine.sees(id, agent.question ?? '')
      expect(await engine.decide(id, 'allow')).toMatchObject({ command: 'touch outside' })
      await until(() => exists('outside'))

      await next('inside')
      const stale = await engine.request(id)
      await engine.answer(id, agent.question ?? '')
      await until(() => exists('inside'))

      await next('denied')
      await expect
        .poll(async () => (await engine.call('requests.list', {})).requests)
        .toMatchObject([{ command: 'touch denied' }])
      await expect(engine.call('requests.answer', { id: stale.id, option: 'allow' })).rejects.toMatchObject({
        kind: 'not_found',
      })
      await engine.decide(id, 'deny')
      await engine.reaches(id, { state: 'idle' })
      expect(exists('denied')).toBe(false)
      await engine.stop()
    },
  )
}

export function testTerminalControls(agents: RealAgent[]): void {
  test.for(agents)(
    '$label in a terminal gets beforeTurn’s output, and changes only between turns',
    { tags: ['slow'] },
    async (agent, { world, model }) => {
      const cwd = world.repository('api', { 'muster.json': '{"beforeTurn": "echo fresh-$((1+1))"}' })
      agent.install(world, model, [cwd])
      const engine = await TestEngine.start(world)
      await engine.call('projects.add', { path: cwd, trust: true })
      const id = await engine.session({ provider: agent.provider, cwd })
      const setModel = () => engine.call('sessions.setModel', { id, model: agent.model ?? '' })
      const lastRequest = () => JSON.stringify(model.turns.at(-1))

      await engine.call('sessions.prompt', { id, text: 'Mind the walrus [[hold]]' })
      await until(
        () => model.holding,
        () => engine.screen(id),
        60_000,
      )
      expect(JSON.stringify(model.turns.at(-1)?.body).match(/fresh-2/g)).toHaveLength(1)
      await engine.reaches(id, { state: 'busy' })
      await expect(setModel()).rejects.toMatchObject({ kind: 'busy' })
      model.release()
      await engine.reaches(id, { state: 'idle', lock: undefined })

      await engine.type(id, 'draft')
      await expect(engine.call('sessions.clear', { id })).rejects.toMatchObject({ kind: 'conflict' })
      await engine.type(id, '\x15')
      if (agent.provider === 'opencode')
        await expect(setModel()).rejects.toMatchObject({ kind: 'unsupported' })
      else {
        await setModel()
        await engine.turn(id, 'Again')
        expect(lastRequest()).toContain('walrus')
        expect(`${model.turns.at(-1)?.path} ${model.turns.at(-1)?.body.model}`).toContain(
          agent.model?.split('/').at(-1),
        )
      }

      if (agent.provider === 'claude' || agent.provider === 'codex') {
        await engine.reaches(id, { state: 'idle', lock: undefined })
        await engine.call('sessions.compact', { id })
        await engine.sees(id, /compacted/i)
      }
      await engine.reaches(id, { state: 'idle', lock: undefined })
      await engine.call('sessions.clear', { id })
      await engine.turn(id, 'Anew')
      expect([lastRequest().includes('Anew'), lastRequest().includes('walrus')]).toEqual([true, false])
      await engine.stop()
    },
  )
}
