// MUSTER_BACKLOG_TASKS sets the number of tasks, and MUSTER_TEST_SEED the graph and the faults.
import { spawnSync } from 'node:child_process'
import { expect } from 'vitest'
import type { EngineEvent, Task } from '@shared/model'
import { installStub } from '../support/agents'
import { mostAtWork } from '../support/backlog'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CHECK, installPlan, planTasks } from '../support/soak/backlog-plan'
import { Dice } from '../support/soak/user'
import { teamIn } from '../support/team'
import { until } from '../support/until'

const COUNT = Number(process.env.MUSTER_BACKLOG_TASKS ?? 20)
const SLOTS = 4
const MOST_EVENTS_BETWEEN_FAULTS = 300
const MAY_FAIL = ['conflicts', 'meets the colleague', 'fails only beside others']

test(
  `${COUNT} tasks in a random graph, among kills and a colleague's pushes, each end in a true stage`,
  { tags: ['slow', 'linux'], timeout: COUNT * 60_000 },
  async ({ world, model }) => {
    const dice = new Dice(process.env.MUSTER_TEST_SEED ?? '7501')
    const plan = planTasks(dice, COUNT)
    installStub(world, model)
    installPlan(world, model, plan)
    let engine = await TestEngine.start(world)
    const files = { shared: 'start\n', theirs: 'start\n', 'muster.json': JSON.stringify({ check: CHECK }) }
    const { projectId, colleague, git, repository } = await teamIn(engine, world, files)
    await engine.call('backlog.add', {
      projectId,
      provider: 'stub',
      mode: 'chat',
      finish: 'land',
      tasks: plan,
    })

    const history = new Map<number, EngineEvent>()
    const counts = { kills: 0, pushes: 0, continued: 0, pauses: 0 }
    const continued = new Map<string, number>()
    const list = async () => (await engine.call('tasks.list', {})).tasks
    const isUnderWay = ({ stage, isStuck, reason }: Task) =>
      stage === 'working' || (stage === 'backlog' && !isStuck && !reason.includes('to land'))
    const keepHistory = () => engine.events.forEach((event) => history.set(event.seq, event))

    /** As the user in the morning, it merges the colleague's work if told to, and has tasks go on, never more than there are slots. */
    async function helpOn(tasks: Task[]) {
      const isAtOdds = ({ reason }: Task) => reason.includes('Merge or rebase main yourself')
      if (tasks.some(isAtOdds))
        git('merge', '--quiet', '--no-edit', '--strategy-option=theirs', 'origin/main')
      const cutOff = tasks
        .filter((task) => isAtOdds(task) || task.need === 'cut-off' || task.need === 'paused-queue')
        .slice(0, SLOTS)
      for (const { id } of cutOff) {
        continued.set(id, (continued.get(id) ?? 0) + 1)
        await engine.call('tasks.continue', { id })
      }
      counts.continued += cutOff.length
      return cutOff.length > 0
    }

    for (;;) {
      const due = engine.events.length + 1 + dice.below(MOST_EVENTS_BETWEEN_FAULTS)
      let [seen, tasks]: [number, Task[]] = [-1, []]
      await until(
        async () => {
          if (engine.events.length >= due) return true
          if (seen === (seen = engine.events.length)) return false
          tasks = await list()
          return (
            !tasks.some(isUnderWay) ||
            tasks.every(({ stage, reason }) => stage !== 'working' && reason !== 'It waits for a free slot.')
          )
        },
        async () => `${JSON.stringify((await list()).filter(isUnderWay))}\n${engine.stderr}`,
        600_000,
      )
      if (engine.events.length < due) {
        // An answer that comes after an immediate has let the backlog act on the last change.
        const again = await list()
        if (again.some(({ stage }) => stage === 'working') || (await helpOn(again))) continue
        if (!(await engine.call('backlog.status', {})).pause) break
        counts.pauses++
        await engine.call('backlog.resume', {})
      } else if (dice.below(2) === 0) {
        counts.pushes++
        colleague.git('pull', '--quiet')
        colleague.push(
          dice.below(5) === 0
            ? { theirs: `${world.read('colleague/theirs')}push ${counts.pushes}\n` }
            : { [`c${counts.pushes}`]: '' },
        )
      } else {
        counts.kills++
        await engine.kill()
        keepHistory()
        engine = await TestEngine.start(world)
        await engine.call('events.subscribe', { after: Math.max(...history.keys()) })
        await engine.call('tasks.check', {})
      }
    }
    keepHistory()

    const tasks = await list()
    const { sessions } = await engine.call('sessions.list', {})
    const subjects = git('log', '--format=%s', 'main').split('\n')
    const onMain = git('ls-tree', '--name-only', 'main').split('\n')
    const problems: string[] = []
    for (const [at, task] of tasks.entries()) {
      const { kind, afterItems } = plan[at]
      const { id, stage, need, reason, title } = task
      const isBlocked = afterItems.some((one) => tasks[one].stage !== 'landed')
      const expected = isBlocked
        ? ['backlog']
        : ({
            'never passes': ['failed-landing'],
            'fails its turn': ['failed-turn'],
            'changes nothing': ['idle'],
          }[kind as string] ?? [
            'landed',
            ...(MAY_FAIL.includes(kind) || /Muster ended \d+ times/.test(reason) ? ['failed-landing'] : []),
          ])
      const times = Number(stage === 'landed')
      const facts = {
        stage: expected.includes(need ?? stage),
        'its file': onMain.includes(`t${at}`) === Boolean(times),
        'its commits': subjects.filter((one) => one === title).length === times,
        'its agents': sessions.filter(({ taskId }) => taskId === id).length === Number(!isBlocked),
        'its prompts':
          model.turns.filter(({ prompt }) => prompt?.includes(`Do job ${at}.`)).length <=
          1 + (continued.get(id) ?? 0),
      }
      for (const [what, isRight] of Object.entries(facts))
        if (!isRight)
          problems.push(
            `${title} (${kind}) is wrong in ${what}: ${stage}, ${reason}\n${JSON.stringify(
              (await engine.call('tasks.timeline', { id })).events.map(({ text }) => text),
              null,
              1,
            )}`,
          )
    }
    const { lines } = await engine.call('report.get', {})
    const commits = lines.flatMap(({ receipt }) => receipt?.commit ?? [])
    await engine.stop()
    for (const commit of commits) {
      git('checkout', '--quiet', '--detach', commit)
      if (spawnSync('bash', ['-c', CHECK], { cwd: repository }).status !== 0)
        problems.push(`${commit} fails the check`)
    }

    const ends = Object.groupBy(tasks, ({ need, stage }) => need ?? stage)
    const rounds = model.turns.filter(({ prompt }) =>
      /could not land|conflict with/.test(prompt ?? ''),
    ).length
    console.log({
      ...counts,
      rounds,
      ...Object.fromEntries(Object.entries(ends).map(([end, all]) => [end, all?.length])),
    })
    const events = [...history.values()].sort((a, b) => a.seq - b.seq)
    expect([
      problems,
      world.read('home/lacking'),
      mostAtWork({ events }),
      commits.length,
      lines.length,
    ]).toEqual([[], '', SLOTS, ends.landed?.length, COUNT])
    expect(Math.min(counts.kills, counts.pushes, rounds, commits.length)).toBeGreaterThan(0)
  },
)
