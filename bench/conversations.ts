import { utimesSync } from 'node:fs'
import type { World } from '../e2e/support/world'
import { claude, codex, lines } from '../e2e/support/written-transcripts'

/** In one conversation of 500. */
export const NEEDLE = 'xylophonist'
const TURNS = 14

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647

const SYLLABLES = 'ba co de fi gu ha jo ki lu me no pa qui ro su ta ve wo xe zy'.split(' ')
const syllable = () => SYLLABLES[Math.floor(random() * SYLLABLES.length)] ?? ''
const word = () => Array.from({ length: 2 + Math.floor(random() * 3) }, syllable).join('')
const WORDS = ['the', ...Array.from({ length: 50_000 }, word)]
/** Few words are common and most are rare, as in real text. One in twelve is an identifier or a path. */
function token(): string {
  const pick = () => WORDS[Math.floor(WORDS.length ** random()) - 1] ?? ''
  const kind = random()
  return kind < 0.04
    ? pick() + pick().replace(/^./, (letter) => letter.toUpperCase())
    : kind < 0.08
      ? `src/${pick()}/${pick()}.ts`
      : pick()
}
const POOL = Array.from({ length: 1_500_000 }, token).join(' ')
function text(length: number): string {
  const start = POOL.indexOf(' ', Math.floor(random() * (POOL.length - length - 100)))
  return POOL.slice(start + 1, start + length)
}

/** As in real files, most of the bytes are bookkeeping and repeats, and about a quarter is conversation. */
function claudeTurn(cwd: string, prompt: string, call: string): object[] {
  const [output, reply] = [text(2400), claude.assistant(text(700))]
  const use = {
    ...claude.assistant(''),
    message: {
      ...claude.assistant('').message,
      content: [{ type: 'tool_use', id: call, name: 'Bash', input: { command: text(80) } }],
    },
  }
  return [
    claude.user(prompt, cwd),
    { type: 'attachment', attachment: { type: 'context', content: text(3500) } },
    { type: 'api-request-blob', content: text(4700) },
    use,
    {
      ...claude.user([{ type: 'tool_result', tool_use_id: call, content: output }], cwd),
      toolUseResult: { stdout: output },
    },
    reply,
  ]
}

function codexTurn(prompt: string, turn: number): object[] {
  const [output, reply] = [text(2400), text(700)]
  const repeat = (content: string) => ({ type: 'response_item', payload: { type: 'message', content } })
  const item = {
    type: 'CommandExecution',
    id: `call${turn}`,
    command: ['bash', '-lc', text(80)],
    aggregated_output: output,
  }
  return [
    codex.user(prompt),
    { type: 'turn_context', payload: { model: 'gpt', instructions: text(7500) } },
    { type: 'event_msg', payload: { type: 'item_completed', item } },
    repeat(output),
    codex.assistant(reply),
    repeat(reply),
    codex.tokens(12 * (turn + 1)),
  ]
}

/** Writes conversations of about 215 KB, two of Claude Code to one of Codex, and returns their size. */
export function writeConversations(world: World, count: number): number {
  let bytes = 0
  for (let number = 0; number < count; number++) {
    const [id, cwd] = [`conversation-${number}`, `/work/project-${number % 40}`]
    const prompts = Array.from(
      { length: TURNS },
      (_, turn) => (number % 500 === 0 && turn === 3 ? `${NEEDLE} ` : '') + text(200),
    )
    const isCodex = number % 3 === 2
    const content = lines(
      isCodex
        ? [codex.meta(id, { cwd }), ...prompts.flatMap(codexTurn)]
        : prompts.flatMap((prompt, turn) => claudeTurn(cwd, prompt, `call${turn}`)),
    )
    const path = world.write(
      isCodex
        ? `home/.codex/sessions/2026/03/${number % 28}/rollout-${id}.jsonl`
        : `home/.claude/projects/project-${number % 40}/${id}.jsonl`,
      content,
    )
    const time = new Date(Date.now() - (count - number) * 600_000)
    utimesSync(path, time, time)
    bytes += content.length
  }
  return bytes
}
