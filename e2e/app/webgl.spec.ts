import { expect } from '@playwright/test'
import { test } from '../support/browser'
import { TestEngine } from '../support/engine'

const TERMINALS = 40

test(
  'forty terminals are all drawn with WebGL on a few contexts, and a lost context falls back',
  { tag: '@slow' },
  async ({ world, openBrowser }) => {
    // Software GL takes about a second for each new context.
    test.slow()
    world.settings({ web: true, webPort: 0 })
    const engine = await TestEngine.start(world)
    for (let number = 0; number < TERMINALS; number++) {
      const { id: taskId } = await engine.task(world.home, { title: `Task ${number}` })
      await engine.reaches(await engine.run(`printf '\\033[?25l${'#'.repeat(number + 1)}'`, { taskId }), {
        state: 'exited',
      })
    }

    const app = await openBrowser({ viewport: { width: 1200, height: 800 } }, true)
    const { page } = app
    await page.addInitScript(() => {
      const contexts: Set<unknown> = (window.contexts = new Set())
      const getContext = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, 'getContext')?.value
      HTMLCanvasElement.prototype.getContext = function (
        this: HTMLCanvasElement,
        kind: string,
        options: object,
      ) {
        const context = getContext.call(this, kind, { ...options, preserveDrawingBuffer: true })
        if (kind === 'webgl2' && context) contexts.add(context)
        return context
      } as never
    })
    await page.goto((await engine.call('web.pair', {})).link)
    await app.button('Needs you').waitFor()

    /** How many contexts are alive, and how many cells of the newest one's first row have ink in them. */
    const drawn = () =>
      page.evaluate(() => {
        const alive = [...window.contexts].filter((gl) => !gl.isContextLost())
        const { canvas } = alive.at(-1) ?? {}
        const pixels = new OffscreenCanvas(800, 16).getContext('2d')
        if (!canvas || !pixels) return { alive: alive.length }
        pixels.drawImage(canvas, 0, 0)
        const cellWidth = canvas.width / 120
        const hasInk = (cell: number) =>
          pixels.getImageData(cell * cellWidth + 1, 0, cellWidth - 2, 16).data.some((value) => value < 160)
        return {
          alive: alive.length,
          cells: Array.from({ length: 50 }, (_, cell) => cell).filter(hasInk).length,
        }
      })

    for (let visit = 0; visit <= TERMINALS; visit++) {
      await app.shortcut('ArrowUp')
      await expect.poll(drawn, { intervals: [30] }).toEqual({ alive: 1, cells: (visit % TERMINALS) + 1 })
    }

    await expect(app.screen()).toHaveCount(0)
    await page.evaluate(() => [...window.contexts].at(-1).getExtension('WEBGL_lose_context').loseContext())
    await expect(app.screen()).toHaveText('#')
    await engine.stop()
  },
)
