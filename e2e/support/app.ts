import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { _electron, test as base, expect } from '@playwright/test'
import type { ElectronApplication, Page } from '@playwright/test'
import { ModelServer } from './model-server'
import { ELECTRON, ROOT, World } from './world'

export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : []

export function displayEnvironment(world: World): Record<string, string> {
  const display = Object.entries(process.env).filter(([name]) => name === 'DISPLAY' || name === 'XAUTHORITY')
  return { ...world.env, ...(Object.fromEntries(display) as Record<string, string>) }
}

/** The window, in the terms that a user would use. */
export class Window {
  readonly errors: string[] = []

  constructor(readonly page: Page) {
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message))
  }

  press = (key: string) => this.page.keyboard.press(key)
  shortcut = (key: string) => this.press(`Control+Shift+${key}`)
  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true })
  row = (title: string) => this.page.locator('[data-task]', { has: this.page.getByText(title) })
  state = (title: string) => this.row(title).locator('[data-state-word]')
  pane = (index = 0) => this.page.locator('[data-terminal]').nth(index)
  screen = (index = 0) => this.pane(index).locator('.xterm-rows')

  async lines(index = 0): Promise<string[]> {
    const rows = await this.screen(index).locator('> div').allTextContents()
    return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
  }

  async addProject(path: string): Promise<void> {
    await this.shortcut('O')
    await this.page.getByLabel('Folder', { exact: true }).fill(path)
    await this.press('Enter')
    await expect(this.page.getByRole('dialog')).toBeHidden()
  }

  async choose(picker: string, choice: string): Promise<void> {
    await this.button(new RegExp(`^${picker}:`)).click()
    await this.page.getByRole('option', { name: choice }).first().click()
  }

  async newTask(agent: string, prompt: string, title = ''): Promise<void> {
    await this.shortcut('N')
    await this.choose('Agent', agent)
    await this.page.getByLabel('Title').fill(title)
    await this.page.getByLabel('Prompt').fill(prompt)
    await this.press('Enter')
    await expect(this.page.getByRole('dialog')).toBeHidden()
  }

  /** A task with a shell, at its prompt. */
  async newShellTask(title: string): Promise<void> {
    await this.newTask('Shell', title)
    await expect(this.screen()).toContainText('$')
  }

  async run(command: string): Promise<void> {
    await this.page.keyboard.insertText(command)
    await this.press('Enter')
  }

  /** Types a prompt into the agent that has the keyboard. */
  async prompt(text: string, index = 0): Promise<void> {
    await this.pane(index)
      .locator('textarea')
      .evaluate((input, pasted) => {
        const clipboardData = new DataTransfer()
        clipboardData.setData('text/plain', pasted)
        input.dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
      }, text)
    await expect(this.screen(index)).toContainText(text)
    await this.press('Enter')
  }

  /** Answers a task's dialog. An agent ignores a key that comes the instant its dialog opens. */
  async answer(title: string, question: string, key: string): Promise<void> {
    await expect(this.screen()).toContainText(question)
    await expect(async () => {
      await this.press(key)
      await expect(this.state(title)).not.toHaveText('Needs you', { timeout: 2000 })
    }).toPass()
  }

  async palette(query: string): Promise<void> {
    await this.shortcut('K')
    await this.page.getByRole('combobox').fill(query)
    await this.press('Enter')
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page })
      .setLegacyMode()
      .withTags(['wcag2a', 'wcag2aa'])
      .exclude('.xterm')
      .analyze()
    expect(
      violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    ).toEqual([])
  }

  /** Saves the window in both themes when MUSTER_SCREENSHOTS names a folder, and checks that both are accessible. */
  async review(name: string): Promise<void> {
    for (const colorScheme of ['dark', 'light'] as const) {
      await this.page.emulateMedia({ colorScheme })
      await expect(this.page.locator('html')).toHaveAttribute('data-theme', colorScheme)
      const folder = process.env.MUSTER_SCREENSHOTS
      if (folder) await this.page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) })
      await this.expectAccessible()
    }
  }
}

/** The real app. */
export class App extends Window {
  private constructor(
    readonly electron: ElectronApplication,
    page: Page,
  ) {
    super(page)
  }

  static async launch(world: World, args: string[] = [], executablePath?: string): Promise<App> {
    const electron = await _electron.launch({
      executablePath: executablePath ?? ELECTRON,
      args: [...(executablePath ? [] : [ROOT]), ...SANDBOX_FLAGS, ...args],
      env: displayEnvironment(world),
      cwd: world.root,
    })
    const app = new App(electron, await electron.firstWindow())
    await app.resize(1200, 800)
    await app.page.getByRole('main').waitFor()
    return app
  }

  async resize(width: number, height: number): Promise<void> {
    const window = await this.electron.browserWindow(this.page)
    await window.evaluate((own, size) => own.setContentSize(size.width, size.height), { width, height })
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width)
  }

  /** Evaluates in the main window. Playwright cannot follow a page through a crash, but Electron can. */
  evaluateInWindow(script: string): Promise<any> {
    return this.electron.evaluate(({ BrowserWindow }, code) => {
      const page = BrowserWindow.getAllWindows().find((window) => window.getTitle() === 'Muster')?.webContents
      return page && !page.isCrashed() && !page.isLoading() ? page.executeJavaScript(code) : undefined
    }, script)
  }

  /** Resolves when the app has loaded the page again. */
  crashRenderer(): Promise<void> {
    return this.electron.evaluate(({ BrowserWindow }) => {
      const page = BrowserWindow.getAllWindows()[0]?.webContents
      page?.forcefullyCrashRenderer()
      return new Promise<void>((resolve) => page?.once('did-finish-load', () => resolve()))
    })
  }

  clickMenu(id: string): Promise<void> {
    return this.electron.evaluate(
      ({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
      id,
    )
  }

  quit(): Promise<void> {
    return this.electron.close()
  }
}

export const test = base.extend<{
  world: World
  model: ModelServer
  launch: (args?: string[]) => Promise<App>
}>({
  async world({}, provide) {
    const world = new World()
    await provide(world)
    world.destroy()
  },
  async model({}, provide) {
    const model = await ModelServer.start()
    await provide(model)
    model.close()
  },
  async launch({ world }, provide, info) {
    const apps: App[] = []
    await provide(async (args) => {
      const app = await App.launch(world, args)
      apps.push(app)
      return app
    })
    if (info.status !== 'passed')
      await apps
        .at(-1)
        ?.page.screenshot({ path: info.outputPath('failure.png'), timeout: 3000 })
        .catch(() => undefined)
    for (const app of apps) await app.quit().catch(() => undefined)
    expect(apps.flatMap(({ errors }) => errors)).toEqual([])
  },
})
