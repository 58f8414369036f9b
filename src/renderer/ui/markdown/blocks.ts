const SMALLEST_BLOCK = 1000
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/
/** An indented line or a list item may belong to what came before the blank line. */
const STARTS_AFRESH = /^(?!\s|[-*+]\s|\d+[.)]\s)./
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m

/** Cuts Markdown into parts that read the same alone, so that a streamed text parses only its last part again. */
export function splitBlocks(text: string): string[] {
  if (text.length < SMALLEST_BLOCK || DEFINITION.test(text)) return [text]
  const blocks: string[] = []
  let [start, offset, fence, followsBlank] = [0, 0, '', false]
  for (const line of text.split('\n')) {
    if (!fence && followsBlank && offset - start >= SMALLEST_BLOCK && STARTS_AFRESH.test(line)) {
      blocks.push(text.slice(start, offset))
      start = offset
    }
    const [, marks, rest = ''] = FENCE.exec(line.trimEnd()) ?? []
    if (marks && !fence && !rest.includes('`')) fence = marks
    else if (marks && fence && marks.startsWith(fence) && !rest) fence = ''
    followsBlank = !line.trim()
    offset += line.length + 1
  }
  return [...blocks, text.slice(start)]
}
