import { expect, test } from 'vitest'
import { judgeNavigation } from './navigation'

const FORWARDED = new Set(['http://127.0.0.1:4000'])

test.each([
  ['http://localhost:3000/', 'allow', 'allow', 'forward'],
  ['http://[::1]:4000/', 'allow', 'allow', 'forward'],
  ['http://127.0.0.1:4000/cart', 'allow', 'allow', 'allow'],
  ['https://localhost.example.test/', 'allow', 'allow', 'allow'],
  ['about:srcdoc', 'refuse', 'allow', 'refuse'],
  ['data:text/html,a', 'refuse', 'allow', 'refuse'],
  ['file:///a', 'refuse', 'refuse', 'refuse'],
  ['MUSTER://new', 'refuse', 'refuse', 'refuse'],
  ['muster-page://app/index.html', 'refuse', 'refuse', 'refuse'],
  ['devtools://devtools/', 'refuse', 'refuse', 'refuse'],
  ['', 'refuse', 'refuse', 'refuse'],
])('"%s": %s as a page, %s as a frame, %s for a host’s task', (url, ...verdicts) => {
  expect([
    judgeNavigation(url, true),
    judgeNavigation(url, false),
    judgeNavigation(url, true, FORWARDED),
  ]).toEqual(verdicts)
})
