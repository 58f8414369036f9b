// Finds a line again after its file has changed. Its text alone cannot, since many lines are `}`. So it is looked for
// only between the same two landmarks: lines that have a word, and that the file has only once.

/** How far the surroundings reach on each side: to the first of these limits. */
const MOST_LANDMARKS = 6
const MOST_LINES = 150

/** A line's surroundings. Lines are kept as hashes, since comments are saved at every keystroke. */
export interface Anchor {
  lines: number[]
  /** Indexes into `lines`. */
  landmarks: number[]
  own: number
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x81_1c_9d_c5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1_00_01_93)
  return hash
}

/** The file's ends become landmarks, and each line's index becomes its number. */
const withEnds = (file: readonly string[]): string[] => ['\nstart', ...file, '\nend']

/** Where each line is, or -1 for one that is there more than once. */
function solePlaces(lines: readonly number[]): Map<number, number> {
  const places = new Map<number, number>()
  lines.forEach((line, index) => places.set(line, places.has(line) ? -1 : index))
  return places
}

export function anchorAt(file: readonly string[], line: number): Anchor {
  const texts = withEnds(file)
  const hashes = texts.map(hashOf)
  const places = solePlaces(hashes)
  const near = hashes.flatMap((hash, index) =>
    Math.abs(index - line) <= MOST_LINES &&
    places.get(hash) === index &&
    /[\p{L}\p{N}]/u.test(texts[index] ?? '')
      ? index
      : [],
  )
  const first = near.filter((index) => index < line).slice(-MOST_LANDMARKS)[0] ?? line
  const last =
    near
      .filter((index) => index > line)
      .slice(0, MOST_LANDMARKS)
      .at(-1) ?? line
  return {
    lines: hashes.slice(first, last + 1),
    landmarks: near.filter((index) => index >= first && index <= last).map((index) => index - first),
    own: line - first,
  }
}

function isSubsequence(part: readonly number[], whole: readonly number[]): boolean {
  return whole.reduce((matched, line) => matched + Number(line === part[matched]), 0) === part.length
}

/** The line's number in the file as it is now. Nothing if it is gone, or cannot be told from another like it. */
export function findAnchor(file: readonly string[], { lines, landmarks, own }: Anchor): number | undefined {
  const hashes = withEnds(file).map(hashOf)
  const places = solePlaces(hashes)
  const others = landmarks.filter((index) => index !== own)
  const standing = others
    .map((was) => ({ was, now: places.get(lines[was] ?? NaN) ?? -1 }))
    .filter(({ now }) => now >= 0)
  // One that has changed places with another says nothing about the lines beside it.
  const inOrder = standing.filter((one) => standing.every(({ was, now }) => was < one.was === now < one.now))
  const above = inOrder.findLast(({ was }) => was < own)
  const below = inOrder.find(({ was }) => was > own)
  if (!above || !below) return undefined

  const [before, after] = [lines.slice(above.was, below.was), hashes.slice(above.now, below.now)]
  const copiesIn = (passage: number[]): number[] =>
    passage.flatMap((line, index) => (line === lines[own] ? index : []))
  const [copiesBefore, copiesAfter] = [copiesIn(before), copiesIn(after)]
  if (copiesBefore.length !== copiesAfter.length) return undefined

  // A passage that has both lost and gained lines may be other code, with a `}` of its own.
  const isRewritten = !isSubsequence(before, after) && !isSubsequence(after, before)
  const keepsNeighbour =
    above.was === others.findLast((index) => index < own) || below.was === others.find((index) => index > own)
  if (isRewritten && !(landmarks.includes(own) && keepsNeighbour)) return undefined
  return above.now + (copiesAfter[copiesBefore.indexOf(own - above.was)] ?? 0)
}
