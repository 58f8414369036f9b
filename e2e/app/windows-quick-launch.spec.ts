import { expect } from '@playwright/test'
import { test } from '../support/app'

const SLOW = { tag: '@slow' }

test('keys that are typed all the while Quick launch opens arrive, in order', async ({ world, launch }) => {
  const app = await launch()
  await app.addProject(world.repository())
  await app.electron.evaluate(({ app: electron, clipboard }) => {
    void clipboard.writeText('pasted ')
    electron.once('web-contents-created', (_, page) =>
      page.once('did-navigate', () => {
        page.sendInputEvent({ type: 'keyDown', keyCode: 'V', modifiers: ['control'] })
        let [typed, left] = ['pasted ', 20]
        page.on('before-input-event', (event, { type }) =>
          queueMicrotask(() => type === 'keyDown' && !event.defaultPrevented && left--),
        )
        // It types on until the page has been given some keys directly.
        const typing = setInterval(() => {
          const keyCode = String(typed.length % 10)
          typed += keyCode
          for (const type of ['keyDown', 'char', 'keyUp'] as const) page.sendInputEvent({ type, keyCode })
          if (left > 0) return
          clearInterval(typing)
          Reflect.set(globalThis, 'typed', typed)
        }, 4)
      }),
    )
  })
  const quick = await app.opened(() => app.clickMenu('app.quickLaunch'))
  const typed = () => app.read(() => Reflect.get(globalThis, 'typed'))
  await expect.poll(typed).toBeTruthy()
  const prompt = quick.page.getByLabel('Prompt')
  await expect(prompt).toHaveValue(await typed())

  await test.step('it opens again at the prompt, wherever it was left', async () => {
    await quick.press('Tab')
    await expect(prompt).not.toBeFocused()
    await quick.press('Escape')
    await expect.poll(() => app.windows()).toEqual(['Muster'])
    await app.clickMenu('app.quickLaunch')
    await quick.press('x')
    await expect(prompt).toHaveValue(`${await typed()}x`)
  })
})

test(
  'an Enter that comes before the form starts the task with the whole prompt',
  SLOW,
  async ({ world, launch }) => {
    const app = await launch()
    await app.addProject(world.repository())
    await app.newShellTask('First')
    await app.electron.evaluate(({ app: electron }) =>
      electron.once('web-contents-created', (_, page) =>
        page.once('did-navigate', () => {
          for (const keyCode of ['4', '1', 'Backspace', '2', 'Enter'])
            page.sendInputEvent({ type: 'keyDown', keyCode })
        }),
      ),
    )
    await app.clickMenu('app.quickLaunch')
    await expect(app.page.locator('[data-task]').getByText('42', { exact: true })).toBeVisible()
  },
)
