import { existsSync, readFileSync } from 'node:fs'
import { FIGURES, median } from './figures'

/** Sums up each figure that `--repeat-each` has had measured more than once. */
export default function printMedians(): void {
  const lines = existsSync(FIGURES) ? readFileSync(FIGURES, 'utf8').trim().split('\n') : []
  const figures = lines.map((line) => JSON.parse(line))
  for (const name of new Set(figures.map(({ what }) => what))) {
    const runs = figures.filter(({ what }) => what === name)
    if (runs.length < 2) continue
    const [own, base] = ['own', 'base'].map((key) => median(runs.map((run) => run[key])).toFixed(2))
    const ratios = runs.map((run) => run.own / run.base)
    const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((ratio) =>
      ratio.toFixed(2),
    )
    console.log(
      `${name}, median of ${runs.length} runs: ${own} against ${base} ${runs[0].unit}, ratio ${middle} (${least} to ${most})`,
    )
  }
}
