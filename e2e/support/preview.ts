import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Locator } from '@playwright/test'
import type { App } from './app'
import type { World } from './world'

/** Puts `site` on the PATH. */
export const installSite = (world: World) =>
  world.nodeProgram('site', join(import.meta.dirname, 'preview-site.cjs'))

/** A window's preview pane, and the page in it. */
export class Preview {
  readonly address
  readonly offer
  readonly pane
  readonly view

  constructor(private readonly app: App) {
    this.address = app.page.getByLabel('Address', { exact: true })
    this.offer = app.button(/^Preview port \d+$/)
    this.pane = app.page.locator('[data-preview]')
    this.view = app.page.locator('webview').filter({ visible: true })
  }

  /** Starts the site in the shell that has the keyboard, and returns its port. */
  async serve(): Promise<number> {
    await this.app.run('site 0')
    return Number((await this.offer.getAttribute('aria-label'))?.replace(/\D/g, ''))
  }

  async open(): Promise<void> {
    await this.offer.click()
    await this.shows('Shop')
  }

  async go(address: string): Promise<void> {
    await this.address.fill(address)
    await this.app.press('Enter')
  }

  async shows(title: string): Promise<void> {
    await expect(this.view).toBeVisible()
    await expect.poll(() => this.evaluate('document.readyState + document.title')).toBe(`complete${title}`)
  }

  async startPicking(): Promise<void> {
    await this.app.button('Pick an element for the agent').click()
    await expect(this.pane.getByRole('status')).toContainText('Click an element')
  }

  /** Runs in the page, as if the user had asked for it. */
  evaluate(script: string): Promise<any> {
    return this.view.evaluate((view: any, code) => view.executeJavaScript(code, true), script)
  }

  /** Playwright's keys and clicks go round the main process, so these come from the X server. */
  private async input(...args: string[]): Promise<void> {
    execFileSync('xdotool', args)
  }

  press = (key: string) => this.input('key', key)

  private async moveTo(x: number, y: number): Promise<void> {
    const window = await this.app.electron.browserWindow(this.app.page)
    const origin = await window.evaluate((own) => own.getContentBounds())
    await this.input('mousemove', String(Math.round(origin.x + x)), String(Math.round(origin.y + y)))
  }

  async click(selector: string): Promise<void> {
    const inner = await this.evaluate(
      `document.querySelector('${selector}').getBoundingClientRect().toJSON()`,
    )
    const { x = 0, y = 0 } = (await this.view.boundingBox()) ?? {}
    await this.moveTo(x + inner.x + 5, y + inner.y + 5)
    await this.input('click', '1')
  }

  /** Clicks a part of Muster's own page. */
  async clickOutside(target: Locator): Promise<void> {
    const { x = 0, y = 0 } = (await target.boundingBox()) ?? {}
    await this.moveTo(x + 8, y + 8)
    await this.input('click', '1')
  }

  /** Drags the line between two panes across the page. */
  async dragEdge(to: number): Promise<void> {
    const line = this.app.page.getByRole('separator', { name: 'Resize panes' })
    await this.moveTo((await line.boundingBox())?.x ?? 0, 400)
    await this.input('mousedown', '1')
    await expect(line).toHaveAttribute('data-separator', 'active')
    await this.moveTo(to, 400)
    await expect.poll(async () => Math.abs(((await line.boundingBox())?.x ?? 0) - to)).toBeLessThan(3)
    await this.input('mouseup', '1')
  }
}
