import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { status } from '../../../e2e/support/stubs'
import { until } from '../../../e2e/support/until'
import type { World } from '../../../e2e/support/world'
import { Pty } from './pty'

/** Counts until the file `name` exists. */
const countUntil = (name: string) => `until [ -e ${name} ]; do echo $((++n)); sleep 0.02; done;`

function hiddenPty(world: World, script: string) {
  const seen = { text: '', hasExited: false }
  const pty = new Pty({
    command: ['bash', '-c', `stty -echo; ${script}`],
    cwd: world.root,
    env: world.env,
    cols: 80,
    rows: 24,
    onData: (data) => (seen.text += Buffer.from(data).toString()),
    onUnpaced() {},
    onExit: () => (seen.hasExited = true),
  })
  pty.setHidden(true)
  return { pty, seen }
}

test(
  'a hidden redraw is paced until input, a viewer, a pause or a flood, and no byte is lost or moved',
  { tags: ['posix'] },
  async ({ world }) => {
    const flood = 'seq $((n + 1)) $((n += 200000));'
    const { pty, seen } = hiddenPty(
      world,
      `${countUntil('flood')} ${flood} ${countUntil('end')} echo last $n`,
    )
    for (const interrupt of [
      () => pty.write(Buffer.from('x')),
      () => (pty.setHidden(false), pty.setHidden(true)),
      () => (pty.setPaused(true), pty.setPaused(false)),
    ]) {
      await until(() => pty.isPaced)
      interrupt()
      expect(pty.isPaced).toBe(false)
    }
    await until(() => pty.isPaced)
    world.write('flood', '')
    await until(() => seen.text.length > 1_400_000 && pty.isPaced)
    world.write('end', '')
    await until(() => seen.hasExited)

    const lines = seen.text.trim().split('\r\n')
    expect(lines.pop()).toBe(`last ${lines.length}`)
    expect(lines.findIndex((line, index) => line !== String(index + 1))).toBe(-1)
  },
)

test(
  'a hidden program that keeps redrawing is heard, answered and read',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const drawUntil = (name: string) =>
      `until [ -e ~/${name} ]; do printf '\\r%s ' $((++n)); ((n == 40)) && : > ~/warm; sleep 0.02; done;`
    const ask = `stty -echo; printf '\\033[6n'; read -rsd R place; echo "at \${place#*[}";`
    const id = await engine.run(
      `${drawUntil('say')} ${status('state=blocked')} ${drawUntil('ask')} printf '\\r'; ${ask} ${drawUntil('never')}`,
    )
    await until(() => existsSync(world.path('home/warm')))
    world.write('home/say', '')
    await engine.reaches(id, { state: 'waiting' })
    world.write('home/ask', '')
    await expect.poll(async () => (await engine.call('terminal.read', { id })).text).toMatch(/^at 1;1\n\d+$/)
  },
)
