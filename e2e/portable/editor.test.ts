import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/portable'
import { until } from '../support/until'
import { NODE, isWindows } from '../support/world'
import type { World } from '../support/world'

const KOFFI = JSON.stringify(createRequire(import.meta.url).resolve('koffi'))

/** Opens a task in an editor that is this script, with `kernel` in scope, and gives what it returns. */
async function answerOfEditor(world: World, runtime: string, body: string): Promise<unknown> {
  const script = world.write(
    'editor.cjs',
    `const kernel = require(${KOFFI}).load('kernel32.dll')
    const answer = (() => { ${body} })()
    require('fs').writeFileSync(__dirname + '/answer', JSON.stringify(answer))`,
  )
  world.settings({ editor: `"${runtime}" "${script}"` })
  const engine = await TestEngine.start(world)
  await engine.call('review.openInEditor', { taskId: (await engine.task(world.repository())).id })
  const answer = await until(() => world.read('answer'))
  await engine.stop()
  return JSON.parse(answer)
}

test('a graphical editor is not told to hide its window', async ({ world, skip }) => {
  skip(!isWindows, 'Only Windows tells a program how to show itself.')
  // Node, marked in its header as a graphical program.
  const program = readFileSync(NODE)
  program.writeUInt16LE(2, program.readUInt32LE(0x3c) + 0x5c)
  const show = await answerOfEditor(
    world,
    world.write('bin/editor.exe', program),
    `const startup = Buffer.alloc(104)
    kernel.func('void GetStartupInfoW(void *)')(startup)
    return startup.readUInt16LE(64)`,
  )
  const SW_SHOWDEFAULT = 10
  expect(show).toBe(SW_SHOWDEFAULT)
})

test('an editor can start a program that demands to leave its job', async ({ world, skip }) => {
  skip(!isWindows, 'Jobs are Windows’ own.')
  const hasStarted = await answerOfEditor(
    world,
    NODE,
    `const [startup, BREAKAWAY] = [Buffer.alloc(104), 0x1000000]
    startup.writeUInt32LE(startup.length)
    // Its input ends once Muster has let go of it.
    try { require('fs').readFileSync(0) } catch {}
    const create = kernel.func('int CreateProcessW(str16, void *, void *, void *, int, uint32, void *, void *, void *, void *)')
    const line = Buffer.from('node -v\\0', 'utf16le')
    return create(process.execPath, line, null, null, 0, BREAKAWAY, null, null, startup, Buffer.alloc(24)) !== 0`,
  )
  expect(hasStarted).toBe(true)
})
