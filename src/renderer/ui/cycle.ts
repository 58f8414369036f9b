/** The item `step` places after `current`, going round. */
export function cycle<Item>(
  items: readonly Item[],
  current: Item | undefined,
  step: number,
): Item | undefined {
  const index = current === undefined ? -1 : items.indexOf(current)
  return items.at(index < 0 ? Math.min(0, step) : (index + step) % items.length)
}
