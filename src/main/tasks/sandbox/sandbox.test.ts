import fc from 'fast-check'
import { expect, test } from 'vitest'
import { projectConfigSchema } from '@shared/project-config'
import { keptOutOf } from '../../providers/confinement'
import { blocksIn, phraseOf } from './blocks'
import { isSecretVariable } from './secrets'
import { lackOf } from './support'

const phrases = (output: string) => blocksIn(output, ['/home/u/.ssh']).map(phraseOf)

test.for([
  ['deny network-outbound a.example:443 (host is not on the allow list)', 'reaching a.example'],
  ['deny network-outbound 127.0.0.1:81 (host is not on the allow list)', 'reaching 127.0.0.1:81'],
  [
    '{ message: "Network access to \\"a.example\\" was blocked: domain is not on the allowlist" }',
    'reaching a.example',
  ],
  ['/bin/bash: line 1: /etc/x: Read-only file system', 'writing /etc/x'],
  ['(eval):1: read-only file system: /etc/x', 'writing /etc/x'],
  ["touch: cannot touch '/a b/x': Read-only file system", 'writing /a b/x'],
  ['bash(12) deny(1) file-write-create /etc/x', 'writing /etc/x'],
  ['cat(12) deny(1) file-read-data /Users/u/.aws/config', 'reading /Users/u/.aws/config'],
  ['muster: The sandbox does not let refs/heads/main move. Work on muster/x.', 'moving main'],
])('names what was blocked: %s', ([line = '', phrase]) => {
  expect(phrases(`before\n${line}\n${line}\nafter`)).toEqual([phrase])
})

test('a missing file is a block only where it is hidden', { tags: ['posix'] }, () => {
  const output = ['/home/u/.ssh/id', '/home/u/notes'].map((path) => `cat: ${path}: No such file or directory`)
  expect(phrases(output.join('\n'))).toEqual(['reading /home/u/.ssh/id'])
})

test('whatever is printed, a phrase is one short line', () => {
  const start = fc.constantFrom('', 'deny x /', "Read-only file system '/", 'deny network-outbound ')
  fc.assert(
    fc.property(fc.array(fc.tuple(start, fc.string({ unit: 'binary', maxLength: 400 }))), (lines) => {
      for (const phrase of phrases(lines.map((line) => line.join('')).join('\n')))
        expect(phrase).toMatch(/^.{1,210}$/u)
    }),
  )
})

test('variables are told from keys by their names', () => {
  const keys = [
    'GH_TOKEN',
    'AWS_SECRET_ACCESS_KEY',
    'AWS_ACCESS_KEY_ID',
    'OPENAI_API_KEY',
    'SSH_AUTH_SOCK',
    'PGPASSWORD',
    'npm_config__authToken',
  ]
  const others = ['PATH', 'GIT_AUTHOR_NAME', 'GIT_CONFIG_KEY_0', 'TOKENIZERS_PARALLELISM', 'MUSTER_PORT']
  expect([...keys, ...others].filter(isSecretVariable)).toEqual(keys)
})

test('an agent’s own process finds no program in the worktree', { tags: ['posix'] }, () => {
  const env = {
    PATH: '/w/bin:node_modules/.bin::/usr/bin',
    NODE_OPTIONS: '-r /w/x',
    MUSTER_TASK_PATH: '/w',
    LANG: 'C',
  }
  expect(keptOutOf({ writable: ['/w'] } as any, env)).toEqual({
    PATH: '/usr/bin',
    MUSTER_TASK_PATH: '/w',
    LANG: 'C',
  })
})

test.for(['*', '*.com', 'https://a.example', 'a.example/path', 'a b'])('%s is no host', (host) => {
  expect(projectConfigSchema.safeParse({ sandboxHosts: ['a.example', host] }).error?.message).toContain(
    'is not a host',
  )
})

test('Windows is refused, with a way out', async () => {
  expect((await lackOf('win32', async () => undefined))?.fix).toContain('WSL 2')
  expect(await lackOf('darwin', async () => undefined)).toBeUndefined()
})
