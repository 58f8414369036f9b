import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MusterError } from '@shared/errors'
import { isOutage } from './gh'
import { closing, issueIn, promptFor } from './issue-link'
import { failureIn } from './job-log'
import { nextWait } from './pull-watch'
import { parseAddress } from './remotes'

const ISSUE = 'https://github.com/example/api/issues/1'
const PLACE = { cwd: '', host: 'github.com', owner: 'example', name: 'api' }

const textOf = (...units: string[]): fc.Arbitrary<string> => fc.string({ unit: fc.constantFrom(...units) })

test('every form of an address names its repository', () => {
  const word = fc.stringMatching(/^[a-z][\w.-]{0,8}[a-z\d]$/).filter((one) => !one.endsWith('.git'))
  const form = fc.constantFrom(
    'https://H/',
    'https://a:b@H:8443/',
    'ssh://git@H:22/',
    'git@H:',
    'git@H:/',
    'H:',
  )
  fc.assert(
    fc.property(
      form,
      word,
      word,
      word,
      fc.constantFrom('', '.git', '/', '.git/'),
      (start, host, owner, name, end) => {
        const isSsh = !start.startsWith('https')
        expect(parseAddress(`${start.replace('H', host)}${owner}/${name}${end}`)).toEqual({
          host,
          owner,
          name,
          isSsh,
        })
      },
    ),
  )
})

test.for(['/code/api', '../code/api', 'C:/code/api', 'file:///code/api', '-oOption:code/api'])(
  '%s is on no host',
  (path) => {
    expect(parseAddress(path)).toBeUndefined()
  },
)

test('what an issue or a pull request says cannot tie a task to another issue', () => {
  const text = textOf('\n', '\r', '\u2028', '<!--', '-->', `Resolve this issue (${ISSUE}9):`)
  fc.assert(
    fc.property(text, text, (title, body) => {
      expect(issueIn(`Be brief.\n\n${promptFor('issue', { url: ISSUE, title, body })}`)).toBe(ISSUE)
      expect(issueIn(promptFor('pull', { url: ISSUE, title, body }))).toBeUndefined()
    }),
  )
})

test.for([
  ['', ISSUE, 'Closes #1'],
  ['Fixes #1.', ISSUE, 'Fixes #1.'],
  [`resolves: ${ISSUE}`, ISSUE, `resolves: ${ISSUE}`],
  ['Fixes #12, see #1\n', ISSUE, 'Fixes #12, see #1\n\nCloses #1'],
  ['Fixes #1', ISSUE.replace('api', 'web'), 'Fixes #1\n\nCloses example/web#1'],
  ['Done', ISSUE.replace('github.com', 'code.example.com'), 'Done'],
] as const)('the description %j closes %s once, if it can', ([body, issue, expected]) => {
  expect(closing(body, issue, PLACE)).toBe(expected)
})

test('a log ends at its last error, without times or colours', () => {
  const lines = textOf('\n2020-01-01T00:00:00.0Z ', '\x1b[31m', 'text', 'x'.repeat(5000))
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      expect(failureIn(`${before}\n##[error]Failed\n${after}`)).toMatch(/^[tex\n]{0,8000}##\[error\]Failed$/)
    }),
  )
})

test('the wait doubles up to a ceiling, and starts again at a change', () => {
  const waits = (outcome: Parameters<typeof nextWait>[1]) => {
    let wait = 1
    return Array.from({ length: 6 }, () => (wait = nextWait(wait, outcome)))
  }
  expect([waits('pending'), waits('failing'), nextWait(60, 'changed')]).toEqual([
    [2, 4, 4, 4, 4, 4],
    [2, 4, 8, 16, 32, 60],
    1,
  ])
})

test.for([
  ['HTTP 502: Server Error (https://api.github.com/graphql)', true],
  ['error connecting to api.github.com check your internet connection', true],
  ['Post "https://api.github.com/graphql": dial tcp: connect: connection refused', true],
  ['GraphQL: Could not resolve to a Repository with the name example/api.', false],
  ['HTTP 404: Not Found (https://api.github.com/graphql)', false],
] as const)('whether "%s" is an outage', ([said, expected]) => {
  expect(isOutage(new MusterError('failed', `gh repo view failed: ${said}`))).toBe(expected)
})
