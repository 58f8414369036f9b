import type { ElectronApplication } from '@playwright/test'

const SAMPLE_MICROSECONDS = 200

/** Milliseconds that the app's main thread spends in each function, with what that calls, while `work` runs. */
export async function profileOf(electron: ElectronApplication, work: () => Promise<unknown>) {
  const session = await electron.evaluateHandle(async (_, interval) => {
    const own = new (process.getBuiltinModule('node:inspector/promises').Session)()
    own.connect()
    await own.post('Profiler.enable')
    await own.post('Profiler.setSamplingInterval', { interval })
    await own.post('Profiler.start')
    return own
  }, SAMPLE_MICROSECONDS)
  await work()
  const {
    nodes,
    samples = [],
    timeDeltas = [],
  } = await session.evaluate(async (own) => (await own.post('Profiler.stop')).profile)
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const parents = new Map(
    nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id] as const)),
  )
  const times = new Map<string, number>()
  samples.forEach((sample, index) => {
    const names = new Set<string>()
    for (let id: number | undefined = sample; id !== undefined; id = parents.get(id))
      names.add(byId.get(id)?.callFrame.functionName ?? '')
    for (const name of names) times.set(name, (times.get(name) ?? 0) + (timeDeltas[index] ?? 0) / 1000)
  })
  return times
}
