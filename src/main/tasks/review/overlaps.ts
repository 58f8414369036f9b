import { foldersOf } from '../../git/raw-path'

/** The pairs that have one path, or where a file of one is a folder of the other, in order. Others cost nothing. */
export function overlappingPairs<One>(all: One[], pathsOf: (one: One) => Iterable<string>): [One, One][] {
  const owners = new Map<string, number[]>()
  for (const [index, one] of all.entries())
    for (const path of pathsOf(one)) if (!owners.get(path)?.push(index)) owners.set(path, [index])

  const later = all.map(() => new Set<number>())
  for (const [path, own] of owners)
    for (const others of [own, ...foldersOf(path).map((folder) => owners.get(folder) ?? [])])
      for (const other of others)
        for (const one of own) if (one !== other) later[Math.min(one, other)]?.add(Math.max(one, other))
  return later.flatMap((others, index) =>
    [...others].sort((a, b) => a - b).map((other) => [all[index], all[other]] as [One, One]),
  )
}
