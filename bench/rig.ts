// Muster and the baseline, each with a shell in view, and the instruments that both are measured with.
import { readdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as observeFor } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import type { ElectronApplication, Page } from '@playwright/test'
import { SANDBOX_FLAGS, displayEnvironment, launchElectron } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { socketClient } from '../e2e/support/peers'
import { ELECTRON, World, readProc } from '../e2e/support/world'
import { parseStat } from '../src/main/processes/system-linux'

/** What Muster's pane has room for in a window of the default size. */
export const SIZE = { cols: 137, rows: 41 }

/** Defined by the baseline's page. */
declare function openTerminal(command: string[]): void

export interface Launch {
  /** From the start of the process to the shell's prompt on the page. */
  launchMs: number
  /** That time in three: until the window asks for its page, until its scripts have run, and the rest. */
  phases: number[]
}

export interface Rig extends Launch {
  world: World
  electron: ElectronApplication
  page: Page
  /** Starts a program in a terminal that is not in view. */
  openHidden(script: string): Promise<string>
  close(): Promise<void>
}

async function start(world: World, launch: () => Promise<ElectronApplication>) {
  const begun = performance.now()
  const electron = await launch()
  const page = await electron.firstWindow()
  await page.waitForFunction(() => document.querySelector('.xterm-rows')?.textContent?.includes('$'))
  const launchMs = performance.now() - begun
  const [asked, ran = NaN] = await page.evaluate((since) => {
    const [loading] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
    return [performance.timeOrigin - since, loading?.domContentLoadedEventStart]
  }, performance.timeOrigin + begun)
  return { world, electron, page, launchMs, phases: [asked, ran, launchMs - asked - ran] }
}

export async function baseline(): Promise<Rig> {
  const world = new World()
  const env = { ...displayEnvironment(world), BENCH_COLS: `${SIZE.cols}`, BENCH_ROWS: `${SIZE.rows}` }
  const args = [join(import.meta.dirname, 'baseline/main.cjs'), ...SANDBOX_FLAGS]
  const rig = await start(world, () => _electron.launch({ executablePath: ELECTRON, args, env }))
  return {
    ...rig,
    openHidden: (script) => rig.page.evaluate((own) => openTerminal(['bash', '-c', own]), script),
    close: () => rig.electron.close().then(() => world.destroy()),
  }
}

/** A data folder as a quit left it: this many tasks, the first with a shell that was running. */
export async function storedWorld(tasks = 1, inWorktrees = false, world = new World()): Promise<World> {
  const engine = await TestEngine.start(world)
  const { project } = await engine.call('projects.add', {
    path: inWorktrees ? world.repository() : world.bin,
  })
  for (let number = 0; number < tasks; number++) {
    const { task } = await engine.call('tasks.create', { projectId: project.id, title: `Task ${number}` })
    if (number > 0) continue
    const id = await engine.session({ provider: 'shell', taskId: task.id })
    await engine.reaches(id, { state: 'idle' })
    // So that the only prompt on the screen is the next shell's.
    await engine.type(id, 'PS1=; clear; echo cleared-$((1 + 1))\r')
    await engine.sees(id, /^cleared-2$/)
    await engine.call('client.save', {
      key: 'window.workspace',
      value: JSON.stringify({ view: 'task', current: task.id }),
    })
  }
  await engine.stop()
  return world
}

/** Launches and quits, and leaves the data folder ready for the next launch. */
export async function timeLaunch(world: World): Promise<Launch> {
  const { page, electron, launchMs, phases } = await start(world, () => launchElectron(world))
  await page.keyboard.type('PS1=; clear; echo cleared-$((1 + 1))\n')
  await page.waitForFunction(() => document.querySelector('.xterm-rows')?.textContent?.trim() === 'cleared-2')
  await electron.close()
  return { launchMs, phases }
}

export async function muster(stored?: World) {
  const world = stored ?? (await storedWorld())
  const rig = await start(world, () => launchElectron(world))
  const client = socketClient(world)
  const [shell] = (await client.call('sessions.list', {})).sessions
  const projectId = shell?.projectId ?? ''
  return {
    ...rig,
    client,
    shell: shell?.id ?? '',
    openHidden: async (script: string, title = 'Hidden') => {
      const taskId = (await client.call('tasks.create', { projectId, title, inPlace: true })).task.id
      const launch = { taskId, provider: 'custom', command: ['bash', '-c', script], ...SIZE }
      return (await client.call('sessions.create', launch)).session.id
    },
    close: () =>
      client
        .call('engine.stopEverything', {})
        .then(() => rig.electron.close())
        .then(() => world.destroy()),
  }
}

export async function using<One extends Rig, Value>(
  opening: Promise<One>,
  measure: (rig: One) => Promise<Value>,
) {
  const rig = await opening
  return measure(rig).finally(() => rig.close())
}

/** The app's own processes: every one that runs Electron, and none of its shells and agents. */
export function ownProcesses({ world }: Rig): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean)
  const own = new Set(world.processes().flatMap(({ pid }) => (isElectron(pid) ? pid : [])))
  for (const pid of all)
    if (own.has(Number(parseStat(readProc(pid, 'stat')).fields[1])) && isElectron(pid)) own.add(pid)
  return [...own]
}

function isElectron(pid: number): boolean {
  try {
    return realpathSync(`/proc/${pid}/exe`) === realpathSync(ELECTRON)
  } catch {
    return false
  }
}

export const pssMb = (pids: number[]): number =>
  pids.reduce((sum, pid) => sum + Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0), 0) /
  1024

export const memoryMb = (rig: Rig, others: number[] = []): number =>
  pssMb([...new Set([...ownProcesses(rig), ...others])])

/** The rest is Chromium's helpers, and Muster's supervisor. */
export async function memoryByProcess(rig: Rig) {
  const metrics = await rig.electron.evaluate(({ app }) => app.getAppMetrics())
  const of = (wanted: string) => pssMb(metrics.flatMap(({ type, pid }) => (type === wanted ? pid : [])))
  const [main, page] = [of('Browser'), of('Tab')]
  return { main, page, rest: memoryMb(rig) - main - page }
}

/** The share of one core, in percent. */
export async function cpuOver(rig: Rig, ms: number): Promise<number> {
  const pids = ownProcesses(rig)
  const ticks = () =>
    pids
      .map((pid) => parseStat(readProc(pid, 'stat')).fields)
      .reduce((sum, fields) => sum + Number(fields[11] ?? 0) + Number(fields[12] ?? 0), 0)
  const before = ticks()
  await observeFor(ms)
  return ((ticks() - before) * 1000) / ms
}

/**
 * Milliseconds from the event that `act` causes to the change of the page after which the terminal's text fits `wanted`.
 * Without `wanted`, any change of that text will do.
 */
export async function timeUntil(
  page: Page,
  event: string,
  act: () => Promise<unknown>,
  wanted?: string,
): Promise<number> {
  const watch = await page.evaluateHandle(
    ([type, pattern]) => ({
      done: new Promise<number>((resolve) => {
        const text = () => document.querySelector('.xterm-rows')?.textContent ?? ''
        const before = text()
        let begun = 0
        addEventListener(type ?? '', () => (begun = performance.now()), { once: true, capture: true })
        new MutationObserver((_, observer) => {
          if (!begun || !(pattern ? new RegExp(pattern).test(text()) : text() !== before)) return
          observer.disconnect()
          resolve(performance.now() - begun)
        }).observe(document.body, { subtree: true, childList: true, characterData: true })
      }),
    }),
    [event, wanted],
  )
  await act()
  return watch.evaluate(({ done }) => done)
}

/** Keys come at every phase of a frame. */
export async function echoTimes(page: Page, count = 400): Promise<number[]> {
  const times: number[] = []
  for (let press = 0; press < count; press++) {
    await observeFor(20 + ((press * 7) % 17))
    times.push(
      await timeUntil(page, 'keydown', () => page.keyboard.press(press % 40 < 20 ? 'x' : 'Backspace')),
    )
  }
  return times
}
