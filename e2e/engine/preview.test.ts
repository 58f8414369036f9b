import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { startAgent, startWithAgent } from '../support/portable'
import { promptStub } from '../support/stubs'
import { until } from '../support/until'

const images = [{ mimeType: 'image/png' as const, data: Buffer.from('picture').toString('base64') as never }]

test('a port is listed for its own task only, and only while it is open', async ({ world }) => {
  const engine = await startWithAgent(world)
  const repository = world.repository()
  const [task, other] = [await engine.task(repository), await engine.task(repository, { title: 'Other' })]
  const listed = async ({ id }: { id: string }) =>
    (await engine.call('processes.ports', { taskId: id })).listeners
  const { id, pid, order } = await startAgent(engine, { taskId: task.id })
  expect(await listed(task)).toEqual([])
  const port = await order({ listen: true }, 'port')
  expect(await listed(task)).toMatchObject([{ port, pid }])
  expect(await listed(other)).toEqual([])
  await engine.call('sessions.stop', { id })
  expect(await listed(task)).toEqual([])
  await expect(listed({ id: 'none' })).rejects.toMatchObject({ kind: 'not_found' })
  await engine.stop()
})

test(
  'a terminal agent is resumed and shown images as files, which go with its task',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const task = await engine.task(world.repository())
    const stub = promptStub(world)
    const id = await engine.session({ provider: 'custom', command: stub.command, taskId: task.id })
    await engine.reaches(id, { state: 'idle' })
    await engine.call('sessions.stop', { id })
    const request = { id, text: 'Look', images, requestId: 'once' }
    expect(await engine.call('sessions.show', request)).toEqual(await engine.call('sessions.show', request))
    const [, file = ''] = await until(() => /Look\\n\\nAttached: @(\S+)/.exec(world.read(stub.log)))
    expect(world.read(file)).toBe('picture')
    expect(stub.submitted()).toHaveLength(1)

    const shell = await engine.shell({ taskId: task.id })
    await expect(engine.call('sessions.show', { id: shell, text: 'Look', images })).rejects.toThrow(
      /not an agent/,
    )
    await engine.call('tasks.delete', { id: task.id })
    await until(() => !existsSync(file))
  },
)
