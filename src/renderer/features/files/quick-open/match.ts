// Written here because the fuzzy libraries need more than a frame for 50,000 paths, and do not put file names first.

export interface PathIndex {
  paths: string[]
  lower: string[]
  /** Where each file's name starts. */
  names: Uint16Array
  /** Which characters each path has, to pass over most at a glance. */
  masks: Int32Array
}

export interface Found {
  path: string
  /** The indexes of the characters that matched. */
  marked: number[]
}

/** What each kind of match costs. Its looseness and the path's length only order matches of one kind. */
const COSTS = { name: 0, nameStart: 1e4, inName: 2e4, inPath: 3e4, acrossName: 4e4, acrossPath: 5e4 }
const GAP_COST = 20
const MID_WORD_COST = 200
const RECENT_BONUS = 5000
const MOST_WORDS = 6

/** The length stays, so that an index into it is one into the original. */
function fold(text: string): string {
  const lower = text.toLowerCase()
  return lower.length === text.length ? lower : text.replaceAll('İ', 'i').toLowerCase()
}

function maskOf(text: string): number {
  let mask = 0
  for (let at = 0; at < text.length; at++) mask |= 1 << (text.charCodeAt(at) & 31)
  return mask
}

export function indexPaths(paths: string[]): PathIndex {
  const index = {
    paths,
    lower: paths.map(fold),
    names: new Uint16Array(paths.length),
    masks: new Int32Array(paths.length),
  }
  index.lower.forEach((path, at) => {
    index.names[at] = path.lastIndexOf('/') + 1
    index.masks[at] = maskOf(path)
  })
  return index
}

/** How many other characters lie among the word's, in a tight place for them from `from` on. Negative if there is none. */
function gapsAcross(path: string, word: string, from: number, marked?: number[]): number {
  let end = from - 1
  for (let at = 0; at < word.length; at++) if ((end = path.indexOf(word.charAt(at), end + 1)) < 0) return -1
  let start = end + 1
  for (let at = word.length - 1; at >= 0; at--) {
    const code = word.charCodeAt(at)
    while (path.charCodeAt(--start) !== code);
    marked?.push(start)
  }
  return end + 1 - start - word.length
}

const isLetter = (code: number): boolean => code >= 97 && code <= 122

/** Infinite if it does not match, or not for less than `limit`. */
function costOf(path: string, name: number, word: string, limit: number, marked?: number[]): number {
  let at = path.indexOf(word, name)
  if (at < 0 && limit > COSTS.inPath) at = path.indexOf(word)
  if (at >= 0) {
    if (marked) for (let offset = 0; offset < word.length; offset++) marked.push(at + offset)
    const end = at + word.length
    if (at === name) return end === path.length || path[end] === '.' ? COSTS.name : COSTS.nameStart
    return (at > name ? COSTS.inName : COSTS.inPath) + (isLetter(path.charCodeAt(at - 1)) ? MID_WORD_COST : 0)
  }
  if (limit <= COSTS.acrossName) return Infinity
  const inName = gapsAcross(path, word, name, marked)
  if (inName >= 0) return COSTS.acrossName + inName * GAP_COST
  const inPath = limit > COSTS.acrossPath ? gapsAcross(path, word, 0, marked) : -1
  return inPath < 0 ? Infinity : COSTS.acrossPath + inPath * GAP_COST
}

interface Options {
  most: number
  recent?: string[]
  /** Leaves out paths in which the letters are only scattered over folders. */
  isStrict?: boolean
}

/** The paths that have the letters of every word of the query in order, the best first. */
export function matchPaths(index: PathIndex, query: string, { most, recent, isStrict }: Options): Found[] {
  const { paths, lower, names, masks } = index
  const words = fold(query)
    .replaceAll('\\', '/')
    .replace(/^\s*\.\//, '')
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, MOST_WORDS)
  const wanted = maskOf(words.join(''))
  const favoured = new Set(recent)
  const ceiling = isStrict ? COSTS.acrossPath : Infinity
  const best: { at: number; cost: number }[] = []
  let limit = Infinity

  for (let at = 0; at < paths.length; at++) {
    if (((masks[at] ?? 0) & wanted) !== wanted) continue
    const path = lower[at] ?? ''
    let cost = path.length - (favoured.has(paths[at] ?? '') ? RECENT_BONUS : 0)
    for (const word of words)
      if (cost < limit) cost += costOf(path, names[at] ?? 0, word, Math.min(limit - cost, ceiling))
    if (cost >= limit) continue
    best.splice(best.findLastIndex((other) => other.cost <= cost) + 1, 0, { at, cost })
    if (best.length > most) best.pop()
    if (best.length === most) limit = best.at(-1)?.cost ?? limit
  }

  return best.map(({ at }) => {
    const marked: number[] = []
    for (const word of words) costOf(lower[at] ?? '', names[at] ?? 0, word, Infinity, marked)
    return { path: paths[at] ?? '', marked }
  })
}

/** Takes `:12` or `:12:5` off the end of a query. */
export function splitSpot(query: string): { words: string; line?: number; column?: number } {
  const [spot = '', line, column] = /:(\d{1,9})?(?::(\d{1,9})?)?$/.exec(query.trimEnd()) ?? []
  const words = query
    .trimEnd()
    .slice(0, spot ? -spot.length : undefined)
    .trim()
  return { words, line: Number(line) || undefined, column: Number(column) || undefined }
}
