import { expect } from 'vitest'
import { muster } from '../support/cli'
import { test } from '../support/fixtures'
import { PASSED, failing, loopIn } from '../support/github/loop'
import { stagesOf, startChat, taskReaches } from '../support/work'

test(
  'a failed check goes to the agent, its fix is pushed and merged once green, and what waits starts',
  { tags: ['posix'], timeout: 90_000 },
  async ({ world, model, github }) => {
    const { engine, origin, pull, id, projectId, prompts, pushed } = await loopIn(
      { world, model, github },
      { finish: 'merge', when: 'queued' },
    )
    const next = await startChat(engine, projectId, '[[shell cp fixed copy]]', { after: [id] })
    await taskReaches(engine, id, { stage: 'working', isParked: true, reason: 'Waiting for checks on #1.' })
    pull.report(failing('Expected 2. [[shell touch fixed]]'))
    await pushed('fixed')
    await taskReaches(engine, id, { reason: 'Waiting for checks on #1.' })
    const fixed = pull.head
    const waited = muster(world, ['wait', 'Change'])
    pull.report(PASSED)

    await taskReaches(engine, id, { stage: 'landed', pullLoop: undefined })
    expect(await waited).toMatchObject({ code: 0, stdout: 'landed\n' })
    await taskReaches(engine, next.id, { stage: 'review' })
    expect(prompts()).toEqual([
      expect.stringMatching(/checks failed on.*\ntest .*\n> Expected 2.*do not push/s),
    ])
    expect(github.requests.filter((one) => one.includes('mergePullRequest'))).toEqual([
      expect.stringContaining(`"expectedHeadOid":"${fixed}"`),
    ])
    expect([origin.git('log', '--format=%s', fixed, '-2'), stagesOf(engine, id)]).toEqual([
      'Address the failure of test\nChange',
      ['backlog', 'working', 'landed'],
    ])
    const { events } = await engine.call('tasks.timeline', { id })
    expect(events.flatMap(({ kind, text }) => (kind === 'pull' ? text : []))).toEqual([
      'Pull request #1 is open, into main.',
      'Following #1 until it is green, to merge it then.',
      'Sent the agent the failure of test, round 1 of 5.',
      `Pushed the agent’s fix to #1, as ${fixed.slice(0, 7)}.`,
      `Merging ${fixed.slice(0, 7)}, which has passed its checks.`,
      'Pull request #1 was merged into main.',
    ])
    const { lines } = await engine.call('report.get', {})
    expect(lines.find(({ taskId }) => taskId === id)?.outcome).toBe('landed')
    await engine.stop()
  },
)
