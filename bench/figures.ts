import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Playwright empties this folder before a run. */
export const FIGURES = join(import.meta.dirname, '../test-results/figures.jsonl')

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
export const median = (values: number[]) => percentile(values, 0.5)

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function report(what: string, own: number, base: number, unit = 'ms'): void {
  mkdirSync(dirname(FIGURES), { recursive: true })
  appendFileSync(FIGURES, `${JSON.stringify({ what, own, base, unit })}\n`)
  console.log(
    `${what}: ${own.toFixed(1)} ${unit} against ${base.toFixed(1)} ${unit}, ratio ${(own / base).toFixed(2)}`,
  )
}
