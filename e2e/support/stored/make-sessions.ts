// The part of a fixture that is about sessions, each in the state in which the engine's death finds it.
import type { TestEngine } from '../engine'
import type { ModelServer } from '../model-server'
import { until } from '../until'
import { AGE_MS, IMAGE } from './fixture'

export async function makeSessions(engine: TestEngine, model: ModelServer, api: string, site: string) {
  const taskCalled = async (title: string) => (await engine.task(api, { title })).id
  const chatIn = async (title: string, prompt: string) =>
    engine.session({ provider: 'zot', mode: 'chat', taskId: await taskCalled(title), prompt })

  const failed = await chatIn('Failed turn', 'Try this [[error 500]]')
  await engine.reaches(failed, { state: 'idle', outcome: 'failed' })

  const notSent = await engine.session({
    provider: 'zot',
    mode: 'chat',
    cwd: site,
    prompt: 'Mind the walrus',
  })
  await until(async () => (await engine.items(notSent)).some(({ status }) => status === 'not-sent'))

  const taskId = await taskCalled('Asking')
  const asking = await engine.session({ provider: 'custom', mode: 'chat', command: ['scripted'], taskId })
  for (const effect of ['allow', 'deny', undefined] as const) {
    await engine.call('sessions.prompt', { id: asking, text: `run make ${effect ?? 'unanswered'}` })
    await (effect ? engine.decide(asking, effect) : engine.request(asking))
    if (effect) await engine.reaches(asking, { state: 'idle' })
  }

  async function limited(title: string, afterMs: number) {
    const text = `Usage limit reached|${Math.round((Date.now() + afterMs) / 1000)}`
    model.scripts.set(title, () => ({ text, status: 429 }))
    const id = await chatIn(title, title)
    await until(() => engine.history(id).at(-1)?.limit)
    await engine.call('usage.continueAtReset', { id, continues: true })
    return id
  }
  const limitDue = await limited('Limit due', AGE_MS / 2)
  const limitAhead = await limited('Limit ahead', AGE_MS * 24)

  const cutOff = await chatIn('Cut off', 'Ponder [[hold]]')
  await until(async () => (await engine.items(cutOff)).some(({ kind }) => kind === 'assistant'))
  await engine.call('sessions.prompt', { id: cutOff, text: 'Queued\nwith a picture', images: [IMAGE] })
  const { promptId } = await engine.call('sessions.prompt', { id: cutOff, text: 'Paused by hand' })
  await engine.call('prompts.update', { sessionId: cutOff, id: promptId, paused: true })

  return { failed, notSent, asking, limitDue, limitAhead, cutOff }
}
