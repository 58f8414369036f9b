import { expect } from '@playwright/test'
import { test } from '../support/app'
import { TestEngine } from '../support/engine'
import { gateMeasuring } from '../support/git-calls'
import { lines, projectIn } from '../support/projects'

test(
  'counts from before a restart are marked until they are fresh',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const gate = gateMeasuring(world)
    const engine = await TestEngine.start(world)
    const { task } = await projectIn(engine, world)
    const tasks = [
      await task({ a: lines(40, { 0: 'one' }) }, { title: 'Limit logins' }),
      await task({ b: lines(12) }, { title: 'Rename the client' }),
      await task({}, { title: 'Read the logs' }),
    ]
    await expect.poll(() => tasks.map((one) => engine.latest(one)?.changes?.files)).toEqual([1, 1, 0])
    await engine.stop()
    tasks[1]?.write({ a: lines(40, { 0: 'two' }) })
    gate.close()

    const app = await launch()
    const status = app.page.getByText('Counting changes…')
    const marks = app.page.getByRole('img', { name: 'Counting again' })
    await app.row('Rename the client').click()
    await expect(app.page.getByTitle('1 file changed at the last count')).toContainText('+12 −0')
    await expect(status).toBeVisible()
    await app.review('stale-task')
    await app.page.getByRole('button', { name: /^Board/ }).click()
    await expect(marks).toHaveCount(3)
    await app.review('stale-board')

    gate.open()
    await expect(status).toBeHidden()
    await expect(marks).toHaveCount(0)
    await expect(app.card('Rename the client')).toContainText(/Conflicts with “Limit logins”.*\+13 −1/)
    await app.review('fresh-board')
  },
)
