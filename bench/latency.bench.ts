import { execFileSync } from 'node:child_process'
import { setTimeout as observeFor } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { expect, test } from '@playwright/test'
import type { Page } from '@playwright/test'
import { base64 } from '../e2e/support/engine'
import { status } from '../e2e/support/stubs'
import type { World } from '../e2e/support/world'
import { median, percentile, report, timed } from './figures'
import { LONG_LOG_LINES, flood, logLine, writeLog } from './programs'
import { SIZE, baseline, echoTimes, muster, timeUntil, using } from './rig'

const PARKED_MS = 25_000
let quiet: number[]
/** The baseline's quiet echo, at the 99th percentile. */
let frame: number

test.beforeAll(async () => {
  quiet = await using(baseline(), ({ page }) => echoTimes(page))
  frame = percentile(quiet, 0.99)
})

async function inRounds(count: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const times: number[] = []
  for (let round = 0; round < count; round++) times.push(await measure(round))
  return times
}

async function run(page: Page, command: string, wanted: string): Promise<number> {
  await page.keyboard.insertText(command)
  return timeUntil(page, 'keydown', () => page.keyboard.press('Enter'), wanted)
}

async function catInTmux(world: World, log: string): Promise<number> {
  const config = world.write('tmux.conf', 'set -g history-limit 5000')
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-S', world.path('tmux'), '-f', config, ...args], { env: world.env })
  tmux(
    'new-session',
    '-d',
    '-x',
    `${SIZE.cols}`,
    '-y',
    `${SIZE.rows}`,
    `read -r; cat ${log}; tmux wait-for -S shown; read -r`,
  )
  return timed(() => tmux('send-keys', 'Enter', ';', 'wait-for', 'shown')).finally(() => tmux('kill-server'))
}

test('cat of a 50 MB log', () =>
  using(muster(), async ({ page, world, client, shell }) => {
    const log = writeLog(world, LONG_LOG_LINES)
    const plain = (number: number) => stripVTControlCharacters(logLine(number))
    const [inTmux, unread]: [number[], number[]] = [[], []]
    const own = await inRounds(5, async (round) => {
      inTmux.push(await catInTmux(world, log))
      unread.push(
        await timed(() =>
          execFileSync('script', ['-qc', `cat ${log}`, '/dev/null'], { env: world.env, stdio: 'ignore' }),
        ),
      )
      return run(page, `clear; cat ${log}; echo end-$((${round} + 100))`, `end-${round + 100}`)
    })
    const lines = (await client.call('terminal.read', { id: shell, scrollback: 5000 })).text.split('\n')
    expect(lines.slice(-5002, -2)).toEqual(
      Array.from({ length: 5000 }, (_, at) => plain(LONG_LOG_LINES - 5000 + at)),
    )
    await expect(async () => {
      await page.keyboard.press('Shift+PageUp')
      expect(await page.locator('.xterm-rows').textContent()).toContain(`request ${LONG_LOG_LINES - 5000} `)
    }).toPass({ intervals: [0] })
    report('cat of 50 MB, against detached tmux', median(own), median(inTmux))
    report('The same into a PTY whose output is thrown away', median(unread), median(inTmux))
  }))

test('echo, quiet and beside floods', () =>
  using(muster(), async ({ page, world, openHidden }) => {
    const own = await echoTimes(page)
    report('Quiet echo, median', median(own), median(quiet))
    report('Quiet echo, p99', percentile(own, 0.99), frame)
    for (let count = 0; count < 4; count++) await openHidden(flood(writeLog(world, 50_000)))
    report(
      'Echo beside four hidden floods, p99, against a frame',
      percentile(await echoTimes(page), 0.99),
      frame,
    )
  }))

test('Ctrl-C in a flood', () =>
  using(muster(), async ({ page, world }) => {
    const log = writeLog(world, 50_000)
    const times = await inRounds(15, async () => {
      await run(page, `clear; ${flood(log)}`, 'request')
      await observeFor(500)
      await page.keyboard.down('Control')
      return timeUntil(page, 'keydown', () => page.keyboard.press('c'), '\\$\\s*$').finally(() =>
        page.keyboard.up('Control'),
      )
    })
    report('Ctrl-C to the prompt, median, against a frame', median(times), frame)
  }))

test('switching to a hidden terminal', () =>
  using(muster(), async ({ page, world, openHidden }) => {
    const log = writeLog(world, 5000)
    const titles = Array.from({ length: 9 }, (_, number) => `Hidden ${number}`)
    for (const title of titles)
      await openHidden(`cat ${log}; echo ${title}; while read -r; do :; done`, title)
    const visitAll = () =>
      inRounds(titles.length, async (at) => {
        await observeFor(300)
        return timeUntil(
          page,
          'click',
          () => page.locator('[data-task]', { hasText: titles[at] }).click(),
          titles[at],
        )
      })
    report('Switch to a live terminal, median, against a frame', median(await visitAll()), frame)
    await observeFor(PARKED_MS)
    report('Switch to a parked terminal, median, against a frame', median(await visitAll()), frame)
  }))

for (const [name, waiting] of [
  ['quiet', 'read -r'],
  ['redrawing', `until [ -s ~/go ]; do printf '\\r%s' $RANDOM; read -rt 0.02; done; : > ~/go`],
] as const)
  test(`a status sequence from a ${name} program`, () =>
    using(muster(), async ({ page, world, client, openHidden }) => {
      const say = (state: string) => `${waiting}; echo $EPOCHREALTIME >> ~/said; ${status(`state=${state}`)}`
      const id = await openHidden(`while :; do ${say('working')} ${say('idle')} done`)
      const word = page.locator('[data-task]', { hasText: 'Hidden' }).locator('[data-state-word]')
      await expect(word).toHaveText('Idle')
      await observeFor(1000)
      const times = await inRounds(100, async (round) => {
        await observeFor(150 + ((round * 7) % 37))
        const watch = await word.evaluateHandle((element) => ({
          shown: new Promise<number>((resolve) =>
            new MutationObserver((_, observer) => {
              observer.disconnect()
              requestAnimationFrame(() => resolve(Date.now()))
            }).observe(element, { subtree: true, childList: true, characterData: true }),
          ),
        }))
        // Input would have the redrawing program read at once.
        if (name === 'quiet') await client.call('terminal.write', { id, data: base64('\n') })
        else world.write('home/go', 'go')
        return (
          (await watch.evaluate(({ shown }) => shown)) -
          1000 * Number(world.read('home/said').trim().split('\n').at(-1))
        )
      })
      report(`Status of a ${name} program to its frame, p95, against a frame`, percentile(times, 0.95), frame)
    }))
