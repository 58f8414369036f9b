import { appendFileSync, writeFileSync } from 'node:fs'
import { normalize } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { claude, codex, gemini, lines, pi, zot } from '../../../e2e/support/written-transcripts'
import { indexable, matchExpression, snippetOf, termsOf } from './index/words'
import { openIndex } from './index/database'
import { Reading } from './reading'
import { resetTimeIn } from './usage-limit'
import { zotHome } from '../providers/zot/transcript'

const WRITERS: Record<string, (texts: string[]) => object[]> = {
  claude: (texts) => texts.map((text, index) => (index % 2 ? claude.assistant(text) : claude.user(text))),
  codex: (texts) => [
    codex.meta('a'),
    ...texts.map((text, index) => (index % 2 ? codex.assistant(text) : codex.user(text))),
  ],
  gemini: (texts) => [
    gemini.header('a'),
    ...texts.map((text, index) => (index % 2 ? gemini.assistant : gemini.user)(`m${index}`, text)),
  ],
  pi: (texts) => [
    pi.header('a'),
    ...texts.map((text, index) => pi.message(index % 2 ? 'assistant' : 'user', text)),
  ],
  zot: (texts) => [
    zot.meta('a'),
    ...texts.map((text, index) => zot.message(index % 2 ? 'assistant' : 'user', { text })),
  ],
}
const texts = fc.array(
  fc.string({ unit: 'binary' }).map((text) => `said ${text}\u2028世界`),
  { minLength: 1, maxLength: 8 },
)

function reader(provider: string, path: string) {
  const said: string[] = []
  const stored: any = { home: { provider, roots: [] }, path, about: {} }
  const listener = { message: ({ text }: any) => said.push(text), restart: () => void (said.length = 0) }
  let reading = new Reading(stored, listener)
  /** With `restarts`, as after a restart of Muster. */
  async function advance(restarts = false) {
    if (restarts) reading = new Reading(stored, listener, JSON.parse(JSON.stringify(reading.bookmark)))
    await reading.advance()
    return reading.bookmark
  }
  return { said, advance }
}

test.for(Object.keys(WRITERS))(
  '%s is read the same however its bytes arrive',
  async (provider, { world }) => {
    const cuts = fc.array(fc.tuple(fc.integer({ min: 1, max: 300 }), fc.boolean()))
    await fc.assert(
      fc.asyncProperty(texts, cuts, fc.constantFrom('\n', '\r\n'), async (all, steps, ending) => {
        const path = world.write('file.jsonl', '')
        const { said, advance } = reader(provider, path)
        let rest = Buffer.from(`\ufeff${lines(WRITERS[provider]?.(all) ?? []).replaceAll('\n', ending)}`)
        for (const [length, restarts] of [...steps, [Infinity, false] as const]) {
          appendFileSync(path, rest.subarray(0, length))
          rest = rest.subarray(length)
          expect((await advance(restarts)).skipped).toBe(0)
          expect(said).toEqual(all.slice(0, said.length))
        }
        expect(said).toEqual(all)
      }),
      { numRuns: 30 },
    )
  },
)

test.for([
  ['is put after what led to it', [3, 4, 0, 1, 2, 5], [0, 1, 2, 3, 4, 5]],
  ['stays when its parent never comes', [3, 4, 5], [3, 4, 5]],
] as const)('a reply that Claude Code wrote first %s', async ([, written, shown], { world }) => {
  const records = written.map((number) => ({
    ...(number % 2 ? claude.assistant : claude.user)(String(number)),
    uuid: `record ${number}`,
    parentUuid: number > 0 ? `record ${number - 1}` : null,
    timestamp: new Date(2026, 0, 1, 0, 0, number).toISOString(),
  }))
  const { said, advance } = reader('claude', world.write('file.jsonl', lines(records)))
  expect([(await advance()).skipped, said]).toEqual([0, shown.map(String)])
})

/** The same record with one value, somewhere inside it, swapped for another. */
function damaged(value: any, choices: number[], rubbish: unknown): unknown {
  const [choice, ...rest] = choices
  const keys = typeof value === 'object' && value ? Object.keys(value) : []
  const key = keys[(choice ?? 0) % keys.length]
  if (choice === undefined || key === undefined) return rubbish
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: damaged(value[key], rest, rubbish),
  })
}

test.for(Object.keys(WRITERS))('a damaged record of %s hides no other', async (provider, { world }) => {
  const rubbish = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 }))
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.array(fc.nat(), { maxLength: 5 }),
      rubbish,
      fc.uint8Array(),
      async (all, choices, value, bytes) => {
        const records = WRITERS[provider]?.([...all, 'victim', 'last']) ?? []
        const [victim, last] = records.splice(-2)
        const path = world.write('file.jsonl', '')
        writeFileSync(
          path,
          Buffer.concat([
            Buffer.from(lines([...records, damaged(victim, choices, value) as object])),
            bytes,
            Buffer.from(`\n${lines([last ?? {}])}`),
          ]),
        )
        const { said, advance } = reader(provider, path)
        await advance()
        expect([said.slice(0, all.length), said.at(-1)]).toEqual([all, 'last'])
      },
    ),
    { numRuns: 150 },
  )
})

test('any query is a valid expression, and any text is found by its own words', ({ world }) => {
  const index = openIndex(world.path('index.db'))
  const count = (query: string) =>
    Number(
      index
        .prepare('SELECT count(*) AS found FROM words WHERE words MATCH ?')
        .get(matchExpression(termsOf(query)))?.found,
    )
  const word = fc.string({ unit: fc.constantFrom(...'aB3_/.-"*():^é世ก한'.split('')), minLength: 1 })
  fc.assert(
    fc.property(word, fc.string({ unit: 'binary' }), (own, any) => {
      index.exec('DELETE FROM words')
      index.prepare('INSERT INTO words (rowid, text) VALUES (1, ?)').run(indexable(`before ${own} after`))
      if (termsOf(own).length > 0) expect(count(own)).toBe(1)
      if (termsOf(any).length > 0) expect(count(any)).toBeLessThanOrEqual(1)
      expect(snippetOf(any, termsOf(own)).snippet).not.toMatch(/\p{Cc}/u)
    }),
  )
  index.close()
})

test('the time of a reset is read from each agent’s wording, and from nothing else', async () => {
  const at = (day: number, hour: number, minute = 0, second = 0) =>
    new Date(2026, 2, day, hour, minute, second).getTime()
  const read = (text: string) => resetTimeIn(text, at(4, 12, 0, 30))
  expect(await read("You've hit your 5-hour limit · resets 3pm (Europe/London)")).toBe(at(4, 15, 1))
  expect(await read("You've hit your limit · resets 9:30am (UTC)")).toBe(at(5, 9, 31))
  expect(await read("You've hit your usage limit. Try again at 12:00 PM.")).toBe(at(4, 12, 1))
  expect(await read("You've hit your usage limit. Try again at Mar 6th, 2026 3:05 PM.")).toBe(at(6, 15, 6))
  expect(await read('Your quota will reset after 2h3m4s.')).toBe(at(4, 14, 3, 34))
  expect(await read('Claude AI usage limit reached|1772640000')).toBe(1772640000_000)
  expect(await read('Overloaded. Try again in 5 minutes.')).toBeUndefined()
})

test('zot’s home follows the platform', () => {
  expect(zotHome({ HOME: '/h', USERPROFILE: '/h' }, 'darwin')).toBe(
    normalize('/h/Library/Application Support/zot'),
  )
  expect(zotHome({ HOME: '/h', LOCALAPPDATA: '/local' }, 'win32')).toBe(normalize('/local/zot'))
  expect(zotHome({ HOME: '/h', ZOT_HOME: '/z' }, 'linux')).toBe('/z')
})
