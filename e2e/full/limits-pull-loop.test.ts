import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { failing, loopIn } from '../support/github/loop'
import { AFTER_RESET, inSeconds, installTwoAgents } from '../support/limits'
import { stagesOf, taskReaches } from '../support/work'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }

test.for(['reset', 'fallback'])(
  'a round of the pull-request loop goes on after a limit: %s',
  SLOW,
  async (way, { world, model, github }) => {
    const { engine, pull, id, projectId, pushed } = await loopIn({ world, model, github })
    for (const key of [AFTER_RESET, 'You are taking over'])
      model.scripts.set(key, (dialect, body) => ({ text: '', call: dialect.shell('touch fixed', body) }))
    model.scripts.set('Muster commits', () => ({ text: 'Usage limit reached', resetsAt: inSeconds(3600) }))
    pull.report(failing('It is broken'))
    await taskReaches(engine, id, { isParked: true, reason: /^Stub is at its usage limit/ })

    if (way === 'reset') await engine.call('backlog.retryLimits', {})
    else {
      await engine.call('settings.update', { values: { agents: installTwoAgents(world, model) } })
      await engine.call('projects.configure', { id: projectId, values: { fallback: 'spare' }, private: true })
    }
    await pushed('fixed')
    expect(stagesOf(engine, id)).not.toContain('needs-you')
    await engine.stop()
  },
)

test(
  'a round that passes the budget is pushed only once that is raised',
  SLOW,
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, pushed } = await loopIn(
      { world, model, github },
      { budget: { tokens: 300 } },
    )
    pull.report(failing('[[shell touch fixed]]'))
    await taskReaches(engine, id, { need: 'over-budget', isMeasuring: undefined })
    expect(origin.git('ls-tree', pull.head, '--', 'fixed')).toBe('')
    await engine.call('tasks.update', { id, budget: null })
    await pushed('fixed')
    await engine.stop()
  },
)
