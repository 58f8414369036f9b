import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { _electron, test as base, expect } from '@playwright/test'
import type { ElectronApplication, Page } from '@playwright/test'
import { provideGitHub } from './github/mock'
import type { MockGitHub } from './github/mock'
import { ModelServer } from './model-server'
import { until } from './until'
import { ELECTRON, ROOT, provideWorld } from './world'
import type { World } from './world'

export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : []

export function displayEnvironment(world: World): Record<string, string> {
  const display = Object.entries(process.env).filter(([name]) => name === 'DISPLAY' || name === 'XAUTHORITY')
  return { ...world.env, ...(Object.fromEntries(display) as Record<string, string>) }
}

/** Stands in for the session bus, which Xvfb lacks, when the app asks whether there is a tray. */
export function setTrayHost(world: World, isPresent: boolean): void {
  world.script('dbus-send', `echo "   boolean ${isPresent}"`)
}

/** Starts Electron without waiting for a window. */
export function launchElectron(world: World, args: string[] = [], executablePath?: string) {
  return _electron.launch({
    executablePath: executablePath ?? ELECTRON,
    args: [...(executablePath ? [] : [ROOT]), ...SANDBOX_FLAGS, ...args],
    env: displayEnvironment(world),
    cwd: world.root,
  })
}

/** The window, in the terms that a user would use. */
export class Window {
  constructor(
    readonly page: Page,
    readonly errors: string[] = [],
  ) {
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message))
  }

  press = (key: string) => this.page.keyboard.press(key)
  shortcut = (key: string) => this.press(`Control+Shift+${key}`)
  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true })
  row = (title: string) => this.page.locator('[data-task]', { has: this.page.getByText(title) })
  state = (title: string) => this.row(title).locator('[data-state-word]')
  card = (title: string) =>
    this.page.getByRole('option').filter({ has: this.page.getByTitle(title, { exact: true }) })
  column = (name: string) => this.page.getByRole('group', { name, exact: true })
  /** The tab in front, of each pane. */
  tab = (index = 0) => this.page.locator('[data-tab][aria-current=true]').nth(index)
  pane = (index = 0) => this.page.locator('[data-terminal]').nth(index)
  screen = (index = 0) => this.pane(index).locator('.xterm-rows')

  async lines(index = 0): Promise<string[]> {
    const rows = await this.screen(index)
      .locator('> div')
      .evaluateAll(async (all) => {
        // Between a fresh screen and the frame that draws it, the rows are empty.
        for (let frames = 0; frames < 3 && all.every((row) => !row.textContent); frames++)
          await new Promise(requestAnimationFrame)
        return all.map((row) => row.textContent ?? '')
      })
    return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
  }

  /** A session's own state is on its tab, where a sidebar row has its task's stage. */
  expectSession(word: string, index = 0): Promise<void> {
    return expect(this.tab(index)).toHaveAccessibleName(new RegExp(`, ${word}$`))
  }

  /** Waits for the task that the New Task dialog has just been told to start to show a session. */
  async started(): Promise<void> {
    await expect(this.page.getByRole('dialog')).toBeHidden()
    await expect(this.tab()).toBeVisible()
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
    await this.started()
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
  private quick: Window | undefined

  private constructor(
    readonly electron: ElectronApplication,
    private readonly world: World,
    page: Page,
  ) {
    super(page)
  }

  static async launch(world: World, args: string[] = [], executablePath?: string): Promise<App> {
    const electron = await launchElectron(world, args, executablePath)
    const app = new App(electron, world, await electron.firstWindow())
    // Several windows keep the sizes that they were left at.
    if ((await app.read(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)) === 1)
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
  evaluateInWindow(script: string, title = 'Muster'): Promise<any> {
    return this.electron.evaluate(
      ({ BrowserWindow }, [code, wanted]) => {
        const page = BrowserWindow.getAllWindows().find((window) => window.getTitle() === wanted)?.webContents
        return page && !page.isCrashed() && !page.isLoading() ? page.executeJavaScript(code) : undefined
      },
      [script, title] as const,
    )
  }

  /** Resolves when the app has loaded the page again. */
  crashRenderer(title = 'Muster'): Promise<void> {
    return this.electron.evaluate(({ BrowserWindow }, wanted) => {
      const page = BrowserWindow.getAllWindows().find((window) => window.getTitle() === wanted)?.webContents
      page?.forcefullyCrashRenderer()
      return new Promise<void>((resolve) => page?.once('did-finish-load', () => resolve()))
    }, title)
  }

  /** As macOS delivers a link. */
  async openLink(link: string): Promise<void> {
    await this.electron.evaluate(({ app }, url) => app.emit('open-url', { preventDefault() {} }, url), link)
  }

  clickMenu(id: string): Promise<void> {
    return this.electron.evaluate(
      ({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
      id,
    )
  }

  /** Reads from the main process. The debugger can lose an answer when it breaks into running code, and is then asked again. */
  async read<Value>(reader: (electron: typeof import('electron')) => Value): Promise<Value> {
    try {
      return await this.electron.evaluate(reader)
    } catch (error) {
      if (String(error).includes('garbage collected')) return this.read(reader)
      throw error
    }
  }

  /** The titles of the windows that are on screen. */
  windows(): Promise<string[]> {
    return this.read(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().flatMap((window) => (window.isVisible() ? window.getTitle() : [])),
    )
  }

  /** Presses a window's close button. */
  closeWindow(title = 'Muster'): Promise<void> {
    return this.electron.evaluate(
      ({ BrowserWindow }, wanted) =>
        BrowserWindow.getAllWindows()
          .find((window) => window.getTitle() === wanted)
          ?.close(),
      title,
    )
  }

  /** Xvfb has no window manager to move the keyboard, so this says that it has moved. */
  async focusWindow(title: string): Promise<void> {
    await expect.poll(() => this.windows()).toContain(title)
    await this.electron.evaluate(
      ({ BrowserWindow }, wanted) =>
        BrowserWindow.getAllWindows()
          .find((window) => window.getTitle() === wanted)
          ?.emit('focus'),
      title,
    )
  }

  /** The window that `action` opens. */
  async opened(action: () => unknown): Promise<Window> {
    const [page] = await Promise.all([this.electron.waitForEvent('window'), action()])
    return new Window(page, this.errors)
  }

  /** Xvfb has no panel, so this records what the tray is given, and has it made again. The main window must be open. */
  async watchTray(): Promise<void> {
    const isWatched = await this.electron.evaluate(({ Tray }) => {
      if (globalThis.tray) return true
      globalThis.tray = {}
      for (const name of ['setContextMenu', 'setToolTip', 'setImage', 'destroy']) {
        const real = Reflect.get(Tray.prototype, name)
        Reflect.set(Tray.prototype, name, function (this: unknown, ...given: unknown[]) {
          if (name === 'destroy') globalThis.tray = {}
          globalThis.tray[name] = given[0] ?? true
          return real.apply(this, given)
        })
      }
      return false
    })
    if (isWatched) return
    this.world.settings({ tray: false })
    await until(() => this.read(() => globalThis.tray.destroy))
    this.world.settings({ tray: true })
    await until(() => this.read(() => Boolean(globalThis.tray.setContextMenu)))
  }

  async trayMenu(): Promise<string[]> {
    await this.watchTray()
    return this.read(() => globalThis.tray.setContextMenu.items.flatMap(({ label }: any) => label || []))
  }

  async clickTray(label: string): Promise<void> {
    await expect.poll(() => this.trayMenu()).toContain(label)
    await this.electron.evaluate(
      (_, wanted) => globalThis.tray.setContextMenu.items.find((item: any) => item.label === wanted).click(),
      label,
    )
  }

  async openQuickLaunch(): Promise<Window> {
    const click = () => this.clickTray('Quick Launch…')
    if (this.quick) await click()
    return (this.quick ??= await this.opened(click))
  }

  /** Starts a task from the tray's Quick launch, by keyboard. Without `agent`, the last one is used. */
  async quickLaunch(prompt: string, agent?: string): Promise<void> {
    const quick = await this.openQuickLaunch()
    const field = quick.page.getByLabel('Prompt')
    await expect(field).toBeFocused()
    if (agent) {
      await quick.press('Tab')
      await quick.press('Enter')
      await quick.page.getByRole('combobox').fill(agent)
      await expect(quick.page.getByRole('option', { selected: true })).toContainText(agent)
      await quick.press('Enter')
      await expect(field).toBeFocused()
    }
    await quick.run(prompt)
    await expect.poll(() => this.windows()).not.toContain('Quick launch')
    await expect(field).toHaveValue('')
  }

  /** Answers each message box from now on with this button, or leaves it open. `globalThis.asked` lists them. */
  answerBoxes(button?: string): Promise<void> {
    return this.electron.evaluate(({ dialog }, answer) => {
      globalThis.asked = []
      dialog.showMessageBox = (...given: any[]) => {
        const { message, detail, buttons } = given.at(-1)
        globalThis.asked.push(`${message} ${detail} [${buttons}]`)
        const result = { response: buttons.indexOf(answer), checkboxChecked: false }
        return answer ? Promise.resolve(result) : new Promise(() => undefined)
      }
    }, button)
  }

  /** Quits, and agrees to stop any agent that is at work. */
  async quit(): Promise<void> {
    // It may have ended already.
    await this.answerBoxes('Quit').catch(() => undefined)
    await this.electron.close()
  }
}

export const test = base.extend<{
  world: World
  remote: World
  another: World
  model: ModelServer
  github: MockGitHub
  launch: (args?: string[]) => Promise<App>
}>({
  world: provideWorld,
  remote: provideWorld,
  another: provideWorld,
  github: provideGitHub,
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
