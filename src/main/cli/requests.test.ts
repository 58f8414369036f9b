import { expect, test } from 'vitest'
import { printable } from './output'
import { formatRequest, optionNamed } from './requests'

const request: any = {
  id: '12345678-9',
  kind: 'approval',
  title: 'Run',
  options: [
    { id: 'always', label: 'Always allow', effect: 'allow' },
    { id: 'once', label: 'Just once', effect: 'allow' },
    { id: 'no', label: 'Reject', effect: 'deny' },
  ],
}

test('an option is named by id, label or an effect that only it has', () => {
  expect(['once', 'just ONCE', 'deny'].map((name) => optionNamed(request, name).id)).toEqual([
    'once',
    'once',
    'no',
  ])
  expect(() => optionNamed(request, 'allow')).toThrow('Choose from always (Always allow), once (Just once).')
  expect(() => optionNamed(request, 'maybe')).toThrow('no option "maybe"')
})

test('a command can neither hide part of itself nor pose as the options', () => {
  const command = 'rm x\r\x1b[2Kls\x9b\u202e\nOptions:'
  const shown = printable(formatRequest({ ...request, command }, { projects: [], tasks: [], sessions: [] }))
  expect(shown).toContain('  | $ rm x\\u000d\\u001b[2Kls\\u009b\\u202e\n  | Options:\n  Options:\n')
  expect(JSON.parse(printable(JSON.stringify(command)))).toBe(command)
})
