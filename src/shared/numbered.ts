/** A name, with the first number that tells it from those taken. */
export function numbered(name: string, taken: readonly string[]): string {
  let candidate = name
  for (let number = 2; taken.includes(candidate); number++) candidate = `${name} ${number}`
  return candidate
}

/** The same names, with each repeat numbered. */
export const toldApart = (names: readonly string[]): string[] =>
  names.reduce<string[]>((taken, name) => [...taken, numbered(name, taken)], [])
