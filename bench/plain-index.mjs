// The baseline for indexing: read and parse every line, and with a database path, insert the same text into FTS5.
import { globSync, readFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'

const [home, path] = process.argv.slice(2)
const database = path ? new DatabaseSync(path) : undefined
database?.exec(
  'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE VIRTUAL TABLE words USING fts5(text); BEGIN',
)
const insert = database?.prepare('INSERT INTO words VALUES (?)')

function textsOf({ message, payload }) {
  const item = payload?.item
  if (item) return item.content?.map(({ text }) => text) ?? [item.command.at(-1), item.aggregated_output]
  const content = message?.content ?? []
  return typeof content === 'string'
    ? [content]
    : content.map((block) => block.text ?? block.content ?? block.input.command)
}

for (const file of globSync([`${home}/.claude/**/*.jsonl`, `${home}/.codex/**/*.jsonl`]))
  for (const line of readFileSync(file, 'utf8').split('\n'))
    for (const text of line ? textsOf(JSON.parse(line)) : []) insert?.run(text)
database?.exec('COMMIT')
