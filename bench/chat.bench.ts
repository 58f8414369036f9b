import { expect } from '@playwright/test'
import { App, test } from '../e2e/support/app'
import { Chat } from '../e2e/support/chat'
import { World } from '../e2e/support/world'

type Times = [median: number, p95: number]

/** Milliseconds from each of 300 steps to the end of the frame that shows it. */
async function stepToFrame(chat: Chat, work: 'scroll' | 'type'): Promise<Times> {
  if (work === 'type') await chat.field.focus()
  const times = await chat.conversation.evaluate(async (list, kind) => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    const samples: number[] = []
    for (let step = 0; step < 300; step++) {
      const start = performance.now()
      if (kind === 'scroll') list.scrollBy(0, step % 60 < 30 ? -60 : 60)
      else document.execCommand('insertText', false, 'a')
      await painted()
      samples.push(performance.now() - start)
    }
    return samples.sort((a, b) => a - b)
  }, work)
  return [times[150] ?? NaN, times[285] ?? NaN]
}

async function withMessages(count: number): Promise<Record<string, Times>> {
  const world = new World()
  const app = await App.launch(world)
  try {
    const chat = new Chat(app)
    await app.addProject(world.repository())
    await chat.startScripted(world, 'Bench', `many ${count}`)
    await expect(chat.conversation.getByText(`Message ${count},`)).toBeInViewport({ timeout: 60_000 })
    // A search brings every page into the window.
    await app.shortcut('F')
    await app.page.getByLabel('Find in conversation').fill('Message 2,')
    await expect(app.page.getByRole('search')).toContainText('1 of 1', { timeout: 60_000 })
    await app.press('Escape')
    await app.button('Latest').click()

    const scrolling = await stepToFrame(chat, 'scroll')
    await chat.send('stream')
    await expect(chat.conversation).toContainText('Streamed line')
    return { Scrolling: scrolling, 'Typing while a reply streams': await stepToFrame(chat, 'type') }
  } finally {
    await app.quit()
    world.destroy()
  }
}

test('a chat of 5,000 messages, against 50', async () => {
  const [short, long] = [await withMessages(50), await withMessages(5000)]
  for (const work of Object.keys(long)) {
    for (const [index, name] of ['median', 'p95'].entries()) {
      const [base = NaN, own = NaN] = [short[work]?.[index], long[work]?.[index]]
      console.log(
        `${work}, ${name}: ${own.toFixed(1)} ms against ${base.toFixed(1)} ms, ratio ${(own / base).toFixed(2)}`,
      )
    }
  }
})
