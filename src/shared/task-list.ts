// Reads a Markdown list as tasks. People indent by any amount, so this is more forgiving than CommonMark.
import { MusterError } from './errors'
import { LIMITS } from './limits'
import { formatBytes, oneLine } from './text'

export interface ListedTask {
  /** Its first line, which is also where its title comes from. */
  summary: string
  prompt: string
  /** The place in the list of the task that it is nested under. */
  afterItems: number[]
}

export interface TaskList {
  tasks: ListedTask[]
  /** The paragraphs outside the list. Each prompt ends with them. */
  context: string
  /** Items that were ticked, and so left out. */
  done: number
}

interface Item {
  indent: number
  /** Where its text begins. */
  margin: number
  lines: string[]
  isDone: boolean
  parent?: Item
}

/** Node and browsers both have it, but shared code is checked against the types of neither. */
declare const TextEncoder: new () => { encode(text: string): Uint8Array }

const ITEM = /^( *)((?:[-*+•]|\d{1,9}[.)]) +)(?:\[([ xX])\] +)?(\S.*)$/
const EMPTY_ITEM = /^ *(?:[-*+•]|\d{1,9}[.)])(?: +\[[ xX]\])? *$/
const HEADING_OR_RULE = /^(?: {0,3}#{1,6}(?: |$)| *([-*_=])(?: *\1){2,} *$)/
const FENCE = /^ *(`{3,}(?=[^`]*$)|~{3,})/

const indentOf = (line: string): number => line.length - line.trimStart().length
const spaced = (line: string): string =>
  line.replace(/^\s+/, (lead) => lead.replaceAll('\t', '    ').replace(/\s/g, ' '))

function readItems(text: string): { items: Item[]; outside: string[] } {
  const [items, outside, open]: [Item[], string[], Item[]] = [[], [], []]
  let fence: string | undefined
  let followsText = false
  const keep = (line: string): void => {
    const item = open.at(-1)
    if (item) item.lines.push(line.slice(Math.min(indentOf(line), item.margin)))
    else outside.push(line)
  }
  const closeFrom = (indent: number): void => {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop()
  }
  for (const written of text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
    if (fence) {
      keep(written)
      if (written.trim().startsWith(fence) && /^([`~])\1*$/.test(written.trim())) fence = undefined
      continue
    }
    const line = spaced(written.trimEnd()).replace(/^( *(?:[-*+•]|\d+[.)]))[\t\u00a0]/, '$1 ')
    const [, lead = '', marker = '', tick, first] = ITEM.exec(line) ?? []
    if (HEADING_OR_RULE.test(line) && !(open.length > 0 && line.startsWith(' '))) {
      closeFrom(0)
      followsText = false
    } else if (first) {
      closeFrom(lead.length)
      const [indent, parent, isDone] = [lead.length, open.at(-1), /x/i.test(tick ?? '')]
      const item = { indent, margin: indent + marker.length, lines: [first], isDone, parent }
      items.push(item)
      open.push(item)
      followsText = true
    } else if (!EMPTY_ITEM.test(line)) {
      if (line && !followsText && (open.at(-1)?.indent ?? -1) >= indentOf(line)) {
        closeFrom(indentOf(line))
        keep('')
      }
      keep(line)
      fence = FENCE.exec(line)?.[1]
      followsText = line !== ''
    }
  }
  return { items, outside }
}

/** A nested item comes after the one above it. An item's further lines belong to its prompt. */
export function parseTaskList(text: string): TaskList {
  if (text.length > LIMITS.laterPromptBytes) throw new MusterError('too_large', 'A list may be 1 MB at most.')
  const { items, outside } = readItems(text)
  const wanted = items.filter(({ isDone }) => !isDone)
  if (wanted.length > LIMITS.tasksAtOnce)
    throw new MusterError(
      'too_large',
      `A list may have ${LIMITS.tasksAtOnce} tasks at most, and this has ${wanted.length}.`,
    )
  const places = new Map(wanted.map((item, place) => [item, place]))
  const context = outside
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
  const tasks = wanted.map(({ lines, parent }) => {
    let above = parent
    while (above?.isDone) above = above.parent
    const place = above && places.get(above)
    const [summary = ''] = lines
    const prompt = [lines.join('\n').trim(), context].filter(Boolean).join('\n\n')
    if (prompt.length > LIMITS.promptBytes)
      throw new MusterError(
        'too_large',
        `"${oneLine(summary, 60)}" would have a prompt of over ${formatBytes(LIMITS.promptBytes)}.`,
      )
    return {
      summary,
      prompt,
      afterItems: place === undefined ? [] : [place],
    }
  })
  // All go to the engine in one message, which would get no answer if it were too large.
  const contextBytes = new TextEncoder().encode(JSON.stringify(context)).length
  if (contextBytes * wanted.length > LIMITS.messageBytes / 2)
    throw new MusterError(
      'too_large',
      `The text outside the list is too long to be added to ${wanted.length} prompts. Put it in a file, and name that.`,
    )
  return { tasks, context, done: items.length - wanted.length }
}
