import { execFileSync } from 'node:child_process'
import { App, test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { World } from '../e2e/support/world'
import { percentile, report, timed } from './figures'

const WORDS =
  'server client render store index utils parser session review editor model view test config layout network stream token buffer theme'.split(
    ' ',
  )
const QUERIES = ['session', 'sessrev', 'src/editor', 'pkgsrcts', 'store view', 'tokenbuffer12', 'zzz']

/** Few words, so that most queries match most paths: the worst case. */
function pathsOf(count: number): string[] {
  let seed = 1
  const word = () => WORDS[(seed = (seed * 48_271) % 2_147_483_647) % WORDS.length]
  return Array.from(
    { length: count },
    (_, at) => `packages/${word()}/src/${word()}/${word()}-${word()}${at}.ts`,
  )
}

/** Milliseconds from each key of each query to the end of the frame that shows its matches. */
function keysToFrames(app: App): Promise<number[]> {
  return app.page.evaluate(async (queries) => {
    const input = document.querySelector('[role=combobox]') as HTMLInputElement
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    const samples: number[] = []
    for (const query of [...queries, ...queries, ...queries]) {
      input.select()
      for (const letter of query) {
        await painted()
        const start = performance.now()
        document.execCommand('insertText', false, letter)
        await painted()
        samples.push(performance.now() - start)
      }
    }
    return samples
  }, QUERIES)
}

async function measure(count: number) {
  const world = new World()
  const repository = world.repository()
  for (const path of pathsOf(count)) world.write(`${repository}/${path}`, `export const name = '${path}'\n`)
  execFileSync('git', ['add', '--all'], { cwd: repository, env: world.env })
  world.git(repository, '-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Many')
  const engine = await TestEngine.start(world)
  const { id: taskId } = await engine.task(repository, { inPlace: true })
  const searchMs = await timed(() => engine.call('files.search', { taskId, query: 'nowhere' }))
  await engine.stop()

  const app = await App.launch(world)
  try {
    await app.row('Fix login').click()
    const listMs = await timed(async () => {
      await app.shortcut('A')
      await app.page.getByRole('option').first().waitFor()
    })
    return { searchMs, listMs, keys: await keysToFrames(app) }
  } finally {
    await app.quit()
    world.destroy()
  }
}

test('quick-open among 50,000 files, against 500', async () => {
  const [few, many] = [await measure(500), await measure(50_000)]
  for (const [name, share] of Object.entries({ median: 0.5, p95: 0.95 }))
    report(`Key to frame, ${name}`, percentile(many.keys, share), percentile(few.keys, share))
  report('First list', many.listMs, few.listMs)
  report('Search through every file', many.searchMs, few.searchMs)
})
