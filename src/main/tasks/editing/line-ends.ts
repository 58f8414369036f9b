import { diffArrays } from 'diff'

/** A longer comparison would hold up the engine. */
const MOST_CHANGED_LINES = 1000

const linesOf = (text: string): string[] => text.split(/(?<=\n)/)
const isCrLf = (line: string): boolean => line.endsWith('\r\n')
const bare = (line: string): string => (isCrLf(line) ? `${line.slice(0, -2)}\n` : line)

/** Gives each line that ends in a bare LF the end that it had `before`, or else the commonest there. */
export function withLineEnds(before: string, text: string): string {
  if (!before.includes('\r\n')) return text
  const [old, lines] = [linesOf(before), linesOf(text)]
  const ended = old.filter((line) => line.endsWith('\n'))
  const count = ended.filter(isCrLf).length
  const usual = (line: string): string =>
    count * 2 >= ended.length ? line.replace(/(?<!\r)\n/, '\r\n') : line
  const parts =
    count < ended.length && diffArrays(old.map(bare), lines.map(bare), { maxEditLength: MOST_CHANGED_LINES })
  if (!parts) return lines.map(usual).join('')

  let [from, to] = [0, 0]
  return parts
    .flatMap(({ added, removed, value: { length } }) => {
      const were = added ? [] : old.slice(from, (from += length))
      const are = removed ? [] : lines.slice(to, (to += length))
      return are.map((line, index) => (isCrLf(line) ? line : (were[index] ?? usual(line))))
    })
    .join('')
}
