import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from './engine'
import { test } from './fixtures'
import type { RealAgent } from './real-agents'
import { until } from './until'

export function testPrompts(agents: RealAgent[]): void {
  test.for(agents)(
    '$label takes prompts as text, after its turn, its dialog and the user’s draft, and resumes after a clear',
    { tags: ['slow'] },
    async (agent, { world, model }) => {
      const cwd = world.repository()
      agent.install(world, model, [cwd])
      const engine = await TestEngine.start(world)
      const id = await engine.session({ provider: agent.provider, cwd, model: agent.model })
      const send = async (text: string) => (await engine.call('sessions.prompt', { id, text })).delivery
      const waits = () => engine.history(id).at(-1)?.queue?.[0]?.waits
      const heard = (text: string) =>
        until(
          () => model.turns.findLast(({ prompt }) => prompt?.includes(text))?.prompt,
          async () => `${text} ${JSON.stringify(engine.history(id).at(-1))}\n${await engine.screen(id)}`,
          60_000,
        )
      const settled = () => engine.reaches(id, { state: 'idle', queue: undefined })

      await send('!touch ran [[hold]]')
      await heard('!touch ran')
      await until(() => model.holding)
      await engine.reaches(id, { state: 'busy' })
      expect(await send('/exit is what I typed,\nover two lines, about @team')).toBe('queued')
      model.release()
      await heard('/exit is what I typed,\nover two lines, about @team')
      await settled()
      expect(existsSync(`${cwd}/ran`)).toBe(false)

      // As on a busy machine, the agent has not drawn the draft yet when the prompt comes.
      const group = -(engine.history(id).at(-1)?.pid ?? NaN)
      process.kill(group, 'SIGSTOP')
      await engine.type(id, '\x1b[200~half a sentence\x1b[201~')
      const delivery = await send('Write [[shell touch approved]]').finally(() =>
        process.kill(group, 'SIGCONT'),
      )
      expect(delivery).toBe('queued')
      await engine.sees(id, 'half a sentence')
      expect(waits()).toMatch(/what you have typed/)
      // Keys that cannot be counted, so that only its screen can show the box to be empty.
      await engine.type(id, '\x05\x15')
      expect(await heard('Write')).not.toContain('half')

      if (agent.question) {
        await engine.reaches(id, { state: 'waiting' })
        expect(await send('Afterwards')).toBe('queued')
        expect(existsSync(`${cwd}/approved`)).toBe(false)
        await engine.answer(id, agent.question)
        await heard('Afterwards')
      }
      await settled()
      expect(await send('Ends in \\')).toBe('confirmed')
      await heard('Ends in \\')
      await settled()

      const before = engine.history(id).at(-1)?.conversationId
      const command = ['opencode', 'pi'].includes(agent.provider) ? '/new' : '/clear'
      const isCleared = async () => !(await engine.screen(id)).includes('Ends in')
      // An agent may still be closing its turn, and then drops the command or its Enter.
      await until(async () => {
        await engine.type(id, `\x15\x1b[200~${command}\x1b[201~`)
        await engine.sees(id, command)
        for (let presses = 0; presses < 2; presses++) {
          await engine.type(id, '\r')
          if (await until(isCleared, undefined, 2000).catch(() => false)) return true
        }
        return false
      })
      await send('A fresh start')
      await heard('A fresh start')
      await settled()
      await expect.poll(() => engine.history(id).at(-1)?.conversationId).not.toBe(before)
      await engine.call('sessions.stop', { id })
      await engine.call('sessions.resume', { id })
      await send('Resumed')
      await heard('Resumed')
      const sent = JSON.stringify(model.turns.at(-1)?.body)
      expect([sent.includes('A fresh start'), sent.includes('Ends in')]).toEqual([true, false])
      await engine.stop()
    },
  )
}
