import { join } from 'node:path'
import type { Window } from './app'
import { ROOT } from './world'
import type { World } from './world'

/** The chat pane of a window. */
export class Chat {
  readonly field
  readonly conversation

  constructor(private readonly window: Window) {
    this.field = window.page.getByRole('textbox', { name: 'Message' })
    this.conversation = window.page.getByRole('region', { name: 'Conversation' })
  }

  items = (kind: string) => this.conversation.locator(`[data-item=${kind}]`)

  /** Starts a task in chat mode. */
  async start(agent: string, title: string, prompt = '', command?: string): Promise<void> {
    const { page } = this.window
    await this.window.shortcut('N')
    await this.window.choose('Agent', agent)
    await this.window.choose('Mode', 'Chat')
    if (command) await page.getByLabel('Command', { exact: true }).fill(command)
    await page.getByLabel('Title').fill(title)
    await page.getByLabel('Prompt', { exact: true }).fill(prompt)
    await this.window.press('Enter')
    await this.window.started()
  }

  /** The same, with the agent in scripted-acp.cjs. */
  async startScripted(world: World, title: string, prompt = ''): Promise<void> {
    world.script('scripted', `exec node "${join(ROOT, 'e2e/support/scripted-acp.cjs')}"`)
    await this.start('Custom command', title, prompt, 'scripted')
  }

  async send(text: string, key = 'Enter'): Promise<void> {
    await this.field.fill(text)
    await this.window.press(key)
  }

  /** Pastes or drops a file of this content. */
  async give(
    how: 'paste' | 'drop',
    name: string,
    type: string,
    bytes: Uint8Array,
    to = this.field,
  ): Promise<void> {
    await to.evaluate(
      (field, given) => {
        const data = new DataTransfer()
        data.items.add(new File([new Uint8Array(given.bytes)], given.name, { type: given.type }))
        field.dispatchEvent(
          given.how === 'paste'
            ? new ClipboardEvent('paste', { clipboardData: data, bubbles: true })
            : new DragEvent('drop', { dataTransfer: data, bubbles: true }),
        )
      },
      { how, name, type, bytes: [...bytes] },
    )
  }

  distanceFromEnd(): Promise<number> {
    return this.conversation.evaluate((own) => own.scrollHeight - own.scrollTop - own.clientHeight)
  }
}
