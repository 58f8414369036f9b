import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { presentBranch } from './stored'

const record = (type: string, uuid: string, parentUuid: string | null, content: unknown = uuid) =>
  JSON.stringify({ type, uuid, parentUuid, message: { content } })
const result = [{ type: 'tool_result', tool_use_id: 'call', content: '' }]

test('turns that were rewound are left out, and the results of parallel tools are not', async ({
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const lines = [
    record('user', 'first', null),
    record('assistant', 'calls', 'first'),
    record('user', 'left', 'calls', result),
    record('user', 'right', 'calls', result),
    record('assistant', 'reply', 'left'),
    record('user', 'regretted', 'reply'),
    record('assistant', 'gone', 'regretted'),
    '{"torn',
    record('user', 'instead', 'reply'),
  ]
  writeFileSync(join(folder, 'a.jsonl'), `${lines.join('\n')}\n`)
  expect((await presentBranch(join(folder, 'a.jsonl'))).map(({ uuid }) => uuid)).toEqual([
    'first',
    'calls',
    'left',
    'right',
    'reply',
    'instead',
  ])
})
