import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readBlobs } from './cat-file'
import { commitTree } from './commit-tree'
import type { Git } from './git'
import { trialMerge, trialMerges } from './merge-tree'

const home = mkdtempSync(join(tmpdir(), 'muster-'))
afterAll(() => rmSync(home, { recursive: true }))

const git: Git = async (cwd, args, { input, env } = {}) => {
  const own = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1', ...env }
  const { status, stdout, stderr } = spawnSync(process.env.MUSTER_TEST_NEWEST_GIT || 'git', args, {
    cwd,
    input,
    env: own,
  })
  return { code: status ?? -1, bytes: stdout, text: String(stdout).trimEnd(), stderr: String(stderr) }
}

async function commitOf(files: Record<string, string>, ...parents: string[]): Promise<string> {
  await git(home, ['init', '--bare'])
  let input = ''
  for (const [name, text] of Object.entries(files))
    input += `100644 blob ${(await git(home, ['hash-object', '-w', '--stdin'], { input: text })).text}\t${name}\0`
  return commitTree(git, home, (await git(home, ['mktree', '-z'], { input })).text, 'Test', parents)
}

test('many merges in one call give what each gives alone', async () => {
  const base = await commitOf({ a: 'a', b: 'b' })
  const sides: Record<string, string>[] = [
    { a: '1', b: '1' },
    { a: '2', b: '2' },
    { b: 'b' },
    { a: 'a', b: 'b', c: 'c' },
  ]
  const commits = await Promise.all(sides.map((files) => commitOf(files, base)))
  const pairs = commits.flatMap((one, index) =>
    commits.slice(index + 1).map((other): [string, string] => [one, other]),
  )
  const merges = await trialMerges(git, home, pairs)
  expect(merges).toEqual(await Promise.all(pairs.map((pair) => trialMerge(git, home, ...pair))))
  expect(merges.map(({ paths }) => paths.join())).toEqual(['a,b', 'a', '', 'a', '', ''])
})

test('each file comes out whole, between names that are missing or not a file', async () => {
  const commit = await commitOf({ first: '字\nx blob 3\n', empty: '', last: 'last' })
  const names = ['first', 'gone\nx blob 9', 'empty', '', 'last'].map((name) => `${commit}:${name}`)
  expect([...(await readBlobs(git, home, names)).values()]).toEqual(['字\nx blob 3\n', '', '', '', 'last'])
})
