export type Ending = 'done' | 'refused' | 'cut off'

/** How often each kind of step ended in each way. */
export class Tally {
  steps = 0
  private readonly rows = new Map<string, Record<Ending, number>>()

  add(name: string, ending: Ending = 'done'): void {
    const row = this.rows.get(name) ?? { done: 0, refused: 0, 'cut off': 0 }
    row[ending]++
    this.rows.set(name, row)
  }

  doneLessThan(times: number, names: string[]): string[] {
    return names.filter((name) => (this.rows.get(name)?.done ?? 0) < times)
  }

  toString(): string {
    const format = (name: string, cells: (string | number)[]) =>
      name.padEnd(32) + cells.map((cell) => String(cell).padStart(9)).join('')
    const rows = [...this.rows].map(([name, row]) => format(name, Object.values(row))).sort()
    return [format(`${this.steps} steps`, ['done', 'refused', 'cut off']), ...rows].join('\n')
  }
}
