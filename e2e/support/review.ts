import { expect } from '@playwright/test'
import type { Window } from './app'

/** The review panel of a window, and the banners above it. */
export class Review {
  readonly panel
  readonly files
  readonly diff

  constructor(private readonly window: Window) {
    this.panel = window.page.getByRole('complementary', { name: 'Review' })
    this.files = this.panel.getByRole('treeitem').and(window.page.locator(':not([aria-expanded])'))
    this.diff = this.panel.locator('[data-diff]')
  }

  file = (name: string) => this.files.filter({ hasText: name })
  lines = (kind: string) => this.diff.locator(`[data-line=${kind}]`)
  /** The row whose code has this text. */
  line = (text: string | RegExp) => this.diff.locator('[data-line]').filter({ hasText: text })
  section = (path: string) => this.diff.locator(`[data-file="${path}"]`)
  tab = (name: string) => this.panel.getByRole('tab', { name }).click()
  scope = (name: string) => this.panel.getByRole('radio', { name }).click()
  status = (text: string | RegExp) => this.window.page.getByRole('status').filter({ hasText: text })

  async comment(line: number, text: string): Promise<void> {
    await this.window.button(`Comment on line ${line}`).last().click()
    await expect(this.panel.getByRole('textbox', { name: `:${line}` })).toBeFocused()
    await this.window.run(text)
  }

  /** Lands the task that is shown, with the settings' choices. */
  async land(): Promise<void> {
    await this.window.button('Land…').click()
    await this.window.button('Land').click()
    await expect(this.window.page.getByRole('dialog')).toBeHidden()
  }
}
