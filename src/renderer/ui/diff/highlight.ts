import { common, createLowlight } from 'lowlight'
import type { DiffLine } from './lines'

/** Lines are highlighted this many at a time, as they come into view. */
const BLOCK_LINES = 200
const LONGEST_HIGHLIGHTED = 30_000

export interface Token {
  text: string
  className?: string
}
export type TokensOf = (index: number) => Token[] | undefined

const lowlight = createLowlight(common)
type SyntaxNode = ReturnType<typeof lowlight.highlight>['children'][number]

function tokensByLine(language: string, code: string): Token[][] {
  const lines: Token[][] = [[]]
  function visit(node: SyntaxNode, className?: string): void {
    if (node.type === 'element')
      for (const child of node.children) visit(child, [node.properties.className].flat().join(' '))
    if (node.type !== 'text') return
    node.value.split('\n').forEach((text, index) => {
      if (index > 0) lines.push([])
      if (text) lines.at(-1)?.push({ text, className })
    })
  }
  for (const node of lowlight.highlight(language, code).children) visit(node)
  return lines
}

/** Each side of a hunk is read as a text of its own, so that a comment or string can span lines. */
export function highlighter(path: string, lines: readonly DiffLine[]): TokensOf {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? ''
  if (!lowlight.registered(language)) return () => undefined
  const known = new Map<number, Token[] | undefined>()

  function readAround(index: number): void {
    const blockStart = index - (index % BLOCK_LINES)
    const isInside = (at: number): boolean =>
      at >= blockStart && at < blockStart + BLOCK_LINES && (lines[at]?.kind ?? 'hunk') !== 'hunk'
    let start = index
    while (isInside(start - 1)) start--
    const run: number[] = []
    for (let at = start; isInside(at); at++) run.push(at)
    for (const kind of ['removed', 'added']) {
      const side = run.filter((at) => lines[at]?.kind === kind || lines[at]?.kind === 'same')
      const code = side.map((at) => lines[at]?.text).join('\n')
      const tokens = code.length > LONGEST_HIGHLIGHTED ? [] : tokensByLine(language, code)
      side.forEach((at, row) => known.set(at, tokens[row]))
    }
  }

  return (index) => {
    if (!known.has(index) && lines[index]?.kind !== 'note') readAround(index)
    return known.get(index)
  }
}
