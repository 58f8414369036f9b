import { LINK, isSame, pathsIn } from './files'
import type { File, Files } from './files'

export const CONFLICT = Symbol('conflict')

function pick<Value>(base: Value, ours: Value, theirs: Value): Value | typeof CONFLICT {
  if (ours === base) return theirs
  return theirs === base || theirs === ours ? ours : CONFLICT
}

/** A three-way merge that needs no diff, since every version of a file has its lines in the same places. */
export function mergeFile(base?: File, ours?: File, theirs?: File): File | undefined | typeof CONFLICT {
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours
  if (isSame(base, ours)) return theirs
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ mode }) => mode === LINK)) return CONFLICT
  const [ourLines, theirLines] = [ours.bytes.split('\n'), theirs.bytes.split('\n')]
  const lines = base.bytes.split('\n').map((line, index) => pick(line, ourLines[index], theirLines[index]))
  const mode = pick(base.mode, ours.mode, theirs.mode)
  if (mode === CONFLICT || lines.includes(CONFLICT)) return CONFLICT
  return { bytes: lines.join('\n'), mode, isLoose: ours.isLoose }
}

export function mergeFiles(base: Files, ours: Files, theirs: Files) {
  const merged: Files = {}
  const conflicts: string[] = []
  for (const path of pathsIn(base, ours, theirs)) {
    const file = mergeFile(base[path], ours[path], theirs[path])
    if (file === CONFLICT) conflicts.push(path)
    else if (file) merged[path] = file
  }
  return { merged, conflicts }
}
