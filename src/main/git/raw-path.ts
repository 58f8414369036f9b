/** File names need not be UTF-8, so a path inside a checkout is kept raw: one character for each byte, with `/`. */
export type RawPath = string

export const raw = (path: string): RawPath => Buffer.from(path).toString('latin1')
export const readable = (path: RawPath): string => Buffer.from(path, 'latin1').toString()
export const within = (root: string, path: RawPath): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])

/** For git's `-z --stdin`. */
export const asInput = (lines: RawPath[]): Buffer =>
  Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1')

/** Splits `-z` output. */
export const rawFields = ({ bytes }: { bytes: Buffer }): RawPath[] =>
  bytes.toString('latin1').split('\0').filter(Boolean)

/** The folders that hold a path, outermost first. */
export const foldersOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))

/** Makes a test of whether a path is one of these, lies inside one, or holds one. */
export function touching(paths: Iterable<string>): (path: string) => boolean {
  const own = new Set(paths)
  const holders = new Set([...own].flatMap(foldersOf))
  return (path) => own.has(path) || holders.has(path) || foldersOf(path).some((folder) => own.has(folder))
}
