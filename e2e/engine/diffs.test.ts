import { expect } from 'vitest'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { disc } from '../support/pictures'
import { lines } from '../support/projects'

async function shown(engine: TestEngine, taskId: string, path: string) {
  const { from, to } = await engine.call('review.changes', { taskId })
  return { taskId, from, to, path }
}

test('with whitespace ignored, a discard takes the hunk that was shown, and says which', async ({
  engine,
  world,
}) => {
  const { id, path } = await engine.task(world.repository('api', { notes: lines(40) }))
  const indented = lines(40).replace(/^line (2|21)$/gm, '  $&')
  const edited = indented.replace('line 20\n', 'twenty\n')
  world.write(`${path}/notes`, edited)
  const file = { ...(await shown(engine, id, 'notes')), ignoreWhitespace: true }

  const { patch, ...rest } = await engine.call('review.diff', file)
  expect([patch.match(/^[-+].*/gm), rest]).toEqual([
    ['-line 20', '+twenty'],
    { lineCount: 40, ignoreWhitespace: true },
  ])
  const { undo, discarded } = await engine.call('review.discard', { ...file, hunk: 0 })
  expect(world.read(`${path}/notes`)).toBe(indented)
  const line = edited.split('\n').indexOf('twenty') + 1
  expect(discarded).toEqual({ path: 'notes', hunk: { first: line, last: line, quote: 'twenty' } })

  await engine.call('checkpoints.restore', { id: undo })
  expect(world.read(`${path}/notes`)).toBe(edited)
  expect((await engine.call('checkpoints.list', { taskId: id })).checkpoints).toMatchObject([
    { kind: 'discard', discarded, isUndone: true },
    { kind: 'rewind', discarded },
  ])
})

test(
  'a picture comes whole from either side, also out of Git LFS, and a huge one only as its size',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const [before, after] = [disc(4, 4, [1, 2, 3]), disc(6, 4, [3, 2, 1])]
    const repository = world.repository('api', { '.gitattributes': 'lfs*.png filter=lfs -text\n' })
    world.git(repository, 'lfs', 'install', '--local')
    for (const name of ['plain.png', 'lfs.png']) world.write(`${repository}/${name}`, before)
    world.commit(repository, {})
    const { id: taskId, path } = await engine.task(repository)
    for (const name of ['plain.png', 'lfs.png']) world.write(`${path}/${name}`, after)
    for (const name of ['huge.png', 'lfs-huge.png']) world.write(`${path}/${name}`, new Uint8Array(9_000_000))
    const { from, to } = await shown(engine, taskId, '')
    const read = (tree: string, name: string) => engine.call('review.image', { taskId, tree, path: name })

    for (const name of ['plain.png', 'lfs.png'])
      expect([(await read(from, name)).data, (await read(to, name)).data]).toEqual([
        before.toString('base64'),
        after.toString('base64'),
      ])
    for (const name of ['huge.png', 'lfs-huge.png'])
      expect(await read(to, name)).toEqual({ mimeType: 'image/png', bytes: 9_000_000 })
    await expect(read(from, 'huge.png')).rejects.toThrow('is not there')
    await expect(read(to, '.gitattributes')).rejects.toThrow('not a kind of picture')
    world.write(`${path}/../outside.png`, before)
    await expect(read(to, '../outside.png')).rejects.toThrow()
  },
)
