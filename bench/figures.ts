export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
export const median = (values: number[]) => percentile(values, 0.5)

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function report(what: string, own: number, base: number, unit = 'ms'): void {
  console.log(
    `${what}: ${own.toFixed(1)} ${unit} against ${base.toFixed(1)} ${unit}, ratio ${(own / base).toFixed(2)}`,
  )
}
