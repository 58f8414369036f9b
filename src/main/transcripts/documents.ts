// What is made from a whole conversation: its Markdown, and the brief that hands it to another agent.
import type { Transcript, TranscriptMessage } from '@shared/transcripts'

const GOAL_LENGTH = 6000
const TURN_LENGTH = 3000
const RECENT_MESSAGES = 8
const MOST_EDITED = 1000

/** In a fence that is longer than any inside it. */
function fenced(text: string | undefined, language = ''): string[] {
  if (!text?.trim()) return []
  const longest = [...text.matchAll(/`{3,}/g)].reduce((most, [run]) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return [`${fence}${language}\n${text.trimEnd()}\n${fence}`]
}

const literal = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#]/g, '\\$&')
const quoted = (text: string): string => text.trim().replace(/^/gm, '> ')

export function markdownHeading({ title, locator, cwd, updatedAt }: Transcript): string {
  return `# ${literal(title)}\n\n${literal(`${locator.provider} ${locator.id}, in ${cwd}, last written ${new Date(updatedAt).toISOString()}`)}\n\n`
}

/** `previous` is the role of the message before. */
export function markdownOf(
  { role, text, command, input, diffs = [], steps = [], isError, isDenied }: TranscriptMessage,
  previous?: string,
): string {
  const patches = diffs.flatMap(({ path, patch }) => fenced(`--- ${path}\n+++ ${path}\n${patch}`, 'diff'))
  const blocks = {
    user: () => ['## User', quoted(text)],
    assistant: () => [text.trim()],
    reasoning: () => ['_Reasoning_', quoted(text)],
    system: () => [`_${literal(text.trim())}_`],
    plan: () => [
      steps.map((step) => `- [${step.status === 'done' ? 'x' : ' '}] ${literal(step.text)}`).join('\n'),
    ],
    tool_call: () => [`**${literal(text.trim())}**`, ...fenced(command, 'sh'), ...fenced(input), ...patches],
    tool: () => [...(isError ? [isDenied ? '_Denied_' : '_Failed_'] : []), ...fenced(text), ...patches],
  }[role]()
  return [...(previous === 'user' && role !== 'user' ? ['## Agent'] : []), ...blocks]
    .map((block) => `${block}\n\n`)
    .join('')
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)}\n[…]\n${text.slice(-length / 2)}` : text
}

export interface Briefing {
  text: string
  edited: string[]
  /** The user's prompts, if the agent has done nothing at all. */
  unanswered?: string[]
}

/** Gathers a conversation's goal, its recent turns and the files that it edited, in bounded memory. */
export class Brief {
  private goal: string | undefined
  private recent: TranscriptMessage[] = []
  private readonly edited = new Set<string>()
  private hasBegun = false

  constructor(private readonly goalLength = GOAL_LENGTH) {}

  add(message: TranscriptMessage): void {
    for (const { path } of message.diffs ?? []) this.edited.add(path)
    this.hasBegun ||= message.role === 'assistant' || message.role === 'tool_call'
    if (message.role === 'user' && this.goal === undefined) this.goal = message.text
    else if (message.role === 'user' || message.role === 'assistant')
      this.recent = [...this.recent.slice(1 - RECENT_MESSAGES), message]
  }

  result(): Briefing {
    const prompts = [this.goal ?? [], this.recent.map(({ text }) => text)].flat()
    return {
      text: this.text(),
      edited: [...this.edited].slice(0, MOST_EDITED),
      unanswered: this.hasBegun ? undefined : prompts,
    }
  }

  private text(): string {
    const turns = this.recent.map(
      ({ role, text }) => `${role === 'user' ? 'User' : 'Agent'}:\n${quoted(shortened(text, TURN_LENGTH))}`,
    )
    return [
      'You are taking over work that another agent began in this folder. Look at the files as they are now, then carry on.',
      '## Goal',
      quoted(shortened(this.goal ?? '', this.goalLength)),
      ...(turns.length > 0 ? ['## Recent turns', ...turns] : []),
    ].join('\n\n')
  }
}
