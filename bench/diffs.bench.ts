import { expect } from '@playwright/test'
import { test } from '../e2e/support/app'
import { Review } from '../e2e/support/review'
import { median, percentile, report } from './figures'

const TEXT = Array.from({ length: 120 }, (_, n) => `export const limit${n} = ${n} // in seconds\n`).join('')

test('all files in one scroll: 1,000 against 20', async ({ world, launch }) => {
  const paths = Array.from({ length: 1000 }, (_, n) => `src/${Math.floor(n / 100)}/${n}.ts`)
  const app = await launch()
  const review = new Review(app)
  await app.addProject(world.repository('api', Object.fromEntries(paths.map((path) => [path, TEXT]))))
  await app.newShellTask('Tune')
  await app.shortcut('/')

  async function measure(count: number) {
    for (const path of paths.slice(0, count))
      world.write(`home/muster/api/tune/${path}`, TEXT.replace(/= (10|50) /g, '= $1000 '))
    await expect(review.panel).toContainText(`${count.toLocaleString('en')} files`, { timeout: 60_000 })
    return review.panel.evaluate(async (panel) => {
      const frame = () => new Promise(requestAnimationFrame)
      const find = (selector: string) => panel.querySelector<HTMLElement>(selector)
      const [opening, frames]: [number[], number[]] = [[], []]
      for (let round = 0; round < 13; round++) {
        const start = performance.now()
        find('[aria-label="All files in one scroll"]')?.click()
        do await frame()
        while (!find('mark'))
        if (round % 2 === 0) opening.push(performance.now() - start)
      }
      for (let round = 0, last = await frame(); round < 150; round++) {
        find('[data-diff]')?.scrollBy(0, 50)
        frames.push(-last + (last = await frame()))
      }
      find('[aria-label="All files in one scroll"]')?.click()
      return { opening, frames }
    })
  }
  const [few, many] = [await measure(20), await measure(1000)]
  report('Opening 1,000 files in one scroll, against 20', median(many.opening), median(few.opening))
  report('A frame of scrolling through them, median', median(many.frames), median(few.frames))
  report('The same, p95', percentile(many.frames, 0.95), percentile(few.frames, 0.95))
})
