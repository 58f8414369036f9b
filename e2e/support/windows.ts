import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { EngineClient } from '@shared/client'
import { ownKey } from '@shared/windows'
import { Window } from './app'
import type { App } from './app'
import { socketClient } from './peers'
import { ROOT } from './world'
import type { World } from './world'

const SCRIPTED = ['node', join(ROOT, 'e2e/support/scripted-acp.cjs')]

/** Starts tasks as a script would: a shell, or with a prompt a scripted chat. */
export async function taskStarter(world: World) {
  const client = socketClient(world)
  const { project } = await client.call('projects.add', { path: world.repository(), trust: true })
  async function start(title: string, prompt?: string) {
    const agent = prompt ? ({ prompt, command: SCRIPTED, mode: 'chat' } as const) : { provider: 'shell' }
    return (await client.call('tasks.start', { projectId: project.id, title, ...agent })).task
  }
  return { client, start }
}

export const heading = ({ page }: Window) => page.getByRole('heading', { level: 1 })

export const expectWindows = (app: App, ...titles: string[]): Promise<void> =>
  expect.poll(async () => (await app.windows()).sort()).toEqual(titles.sort())

/** The window that a command of the palette opens, once it is drawn. */
export async function openWindow(app: App, command: string, from: Window = app): Promise<Window> {
  const window = await app.opened(() => from.palette(command))
  await heading(window).waitFor()
  return window
}

export async function windowTitled(app: App, title: string): Promise<Window> {
  await expect.poll(() => app.windows()).toContain(title)
  await expect.poll(() => app.electron.windows().length).toBe((await app.windows()).length)
  for (const page of app.electron.windows()) {
    const own = await app.electron.browserWindow(page)
    if ((await own.evaluate((window) => window.getTitle())) === title) return new Window(page, app.errors)
  }
  throw new Error(`No window is called "${title}".`)
}

export const windowFile = (world: World): string => join(world.data, 'desktop', 'window.json')

export const listedWindows = (world: World): { windows: { id: string }[]; closed: string[] } =>
  JSON.parse(world.read(windowFile(world)))

/** Which of a window's own keys the engine has. */
export async function storedFor(client: EngineClient, id: string): Promise<string[]> {
  const stored: string[] = []
  for (const key of ['window.workspace', 'window.starts', 'window.promptEdit', 'window.review'])
    if ((await client.call('client.load', { key: ownKey(key, id) })).value !== undefined) stored.push(key)
  return stored
}

/** Keeps the page's starts from reaching the engine, as a slow host would. */
export const holdStarts = ({ page }: Window): Promise<void> =>
  page.evaluate(() => {
    for (const [wire, name] of [
      [MessagePort.prototype, 'postMessage'],
      [WebSocket.prototype, 'send'],
    ] as const) {
      const real = Reflect.get(wire, name)
      Reflect.set(wire, name, function (this: unknown, message: any) {
        const text = ArrayBuffer.isView(message) ? new TextDecoder().decode(message) : JSON.stringify(message)
        if (!/method\W+tasks\.start/.test(text)) real.call(this, message)
      })
    }
  })
