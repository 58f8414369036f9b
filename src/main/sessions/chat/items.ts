import { randomUUID } from 'node:crypto'
import type { ChatItem } from '@shared/chat'
import { KiB } from '@shared/limits'
import type { ChatEvent } from '../../providers/chat'

/** Every change sends its item whole, so a longer text goes on in a new item. */
const LONGEST_TEXT = 128 * KiB
const LONGEST_OUTPUT = 64 * KiB
const LONGEST_INPUT = 256 * KiB
const LONGEST_TITLE = 500

type Without<Item> = Item extends unknown ? Omit<Item, 'id' | 'position' | 'at'> & { id?: string } : never
export type NewItem = Without<ChatItem>
type Tool = Extract<ChatItem, { kind: 'tool' }>

const head = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}\n… (cut)` : text
const tail = (text: string): string =>
  text.length > LONGEST_OUTPUT ? `… (earlier output left out)\n${text.slice(-LONGEST_OUTPUT)}` : text

function changedTool(tool: Tool, event: Extract<ChatEvent, { type: 'tool' }>): Tool {
  const {
    title,
    command = tool.command,
    input = tool.input,
    diffs,
    output = tool.output,
    moreOutput = '',
  } = event
  return {
    ...tool,
    title: title?.slice(0, LONGEST_TITLE) ?? tool.title,
    command: command && head(command, LONGEST_INPUT),
    input: input && head(input, LONGEST_INPUT),
    diffs:
      diffs
        ?.slice(0, 500)
        .map(({ path, patch }) => ({ path, patch: head(patch, LONGEST_INPUT / diffs.length) })) ?? tool.diffs,
    output: tail((output ?? '') + moreOutput) || undefined,
    // An agent reports a call that the user denied as one that failed.
    status: tool.status === 'denied' ? tool.status : (event.status ?? tool.status),
  }
}

/** Folds an agent's events into the items of a conversation. */
export class ItemFolder {
  /** This turn's items, by the agent's name for each. */
  private readonly open = new Map<string, ChatItem>()
  /** How much of a long text is in the items before its open one. */
  private readonly offsets = new Map<string, number>()
  private last: ChatItem | undefined

  constructor(
    private position: number,
    private readonly onItem: (item: ChatItem) => void,
  ) {}

  add(fields: NewItem, key?: string): ChatItem {
    const item = {
      ...fields,
      id: fields.id ?? randomUUID(),
      position: this.position++,
      at: Date.now(),
    } as ChatItem
    this.last = item
    return this.put(item, key)
  }

  /** The tool that is running, if any. */
  get activity(): string | undefined {
    const tool = [...this.open.values()].findLast(
      (item) => item.kind === 'tool' && item.status === 'running',
    ) as Tool | undefined
    return tool && (tool.command ?? tool.title)
  }

  itemOfTool(toolId: string | undefined): string | undefined {
    return this.open.get(`tool ${toolId}`)?.id
  }

  fold(event: ChatEvent): void {
    switch (event.type) {
      case 'text':
        return this.foldText(event)
      case 'tool': {
        const key = `tool ${event.id}`
        const title = event.title?.slice(0, LONGEST_TITLE)
        const tool =
          this.open.get(key) ??
          (title === undefined ? undefined : this.add({ kind: 'tool', title, status: 'running' }, key))
        if (tool?.kind === 'tool') this.put(changedTool(tool, event), key)
        return
      }
      case 'plan': {
        const steps = event.steps.slice(0, 200).map((step) => ({ ...step, text: head(step.text, KiB) }))
        const plan = this.open.get('plan')
        if (plan?.kind === 'plan') this.put({ ...plan, steps }, 'plan')
        else this.add({ kind: 'plan', steps }, 'plan')
        return
      }
      case 'notice':
        return void this.add({ kind: 'notice', text: head(event.text, 4 * KiB), isError: event.isError })
      case 'user':
        this.endTurn()
        return void this.add({ kind: 'user', text: head(event.text, LONGEST_INPUT), anchor: event.anchor })
      default:
    }
  }

  /** A tool that has not reported by now never will. */
  endTurn(): void {
    for (const item of this.open.values())
      if (item.kind === 'tool' && item.status === 'running') this.put({ ...item, status: 'stopped' })
    this.open.clear()
    this.offsets.clear()
    this.last = undefined
  }

  private put(item: ChatItem, key?: string): ChatItem {
    if (key) this.open.set(key, item)
    if (this.last?.id === item.id) this.last = item
    this.onItem(item)
    return item
  }

  private foldText({ kind, id, text, isWhole }: Extract<ChatEvent, { type: 'text' }>): void {
    const key = id === undefined ? undefined : `${kind} ${id}`
    const found = key ? this.open.get(key) : this.last
    let item = found?.kind === kind ? found : undefined
    let offset = this.offsets.get(key ?? '') ?? 0
    let rest = isWhole ? text.slice(offset) : (item?.text ?? '') + text
    while (rest && (item || offset > 0 || rest.trim())) {
      const part = rest.slice(0, LONGEST_TEXT)
      if (item) this.put({ ...item, text: part }, key)
      else this.add({ kind, text: part }, key)
      rest = rest.slice(LONGEST_TEXT)
      item = undefined
      if (rest) offset += LONGEST_TEXT
      if (rest && key) this.offsets.set(key, offset)
    }
  }
}
