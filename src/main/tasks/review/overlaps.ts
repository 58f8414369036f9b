import { posix } from 'node:path'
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

/** Tests for a file that one side has added to a folder which the other has moved. A merge names it by its new place. */
export function carriedAlong(one: Set<string>, other: Set<string>): (path: string) => boolean {
  const namesIn = (mover: Set<string>, adder: Set<string>): string[] =>
    [...adder].flatMap((path) =>
      !mover.has(path) && foldersOf(path).some((folder) => mover.has(folder)) ? posix.basename(path) : [],
    )
  let names: Set<string> | undefined
  return (path) =>
    (names ??= new Set([...namesIn(one, other), ...namesIn(other, one)])).has(posix.basename(path))
}
