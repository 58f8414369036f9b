import { expect, test } from 'vitest'
import { sectionsOf, totalsOf } from './sections'

const line = (title: string, outcome: string, at: number, more = {}) => ({
  title,
  outcome,
  event: { at },
  ...more,
})
const receipt = { size: { added: 5, removed: 1 } }
const reports: any = [
  {
    host: 'local',
    lines: [
      line('late', 'landed', 3, { receipt, tokens: 10, workMs: 1 }),
      line('undone', 'reverted', 2, { receipt, tokens: 5 }),
    ],
  },
  { host: 'box', lines: [line('early', 'landed', 1, { receipt, workMs: 2 }), line('asks', 'needs-you', 9)] },
]

test('hosts share sections, what needs the user comes first, and a reverted landing keeps its place', () => {
  expect(
    sectionsOf(reports).map(({ title, lines }) => [title, ...lines.map((one) => `${one.title} ${one.host}`)]),
  ).toEqual([
    ['Needs you', 'asks box'],
    ['Landed', 'early box', 'undone local', 'late local'],
  ])
})

test('what was reverted has cost time and tokens, but does not count as landed', () => {
  expect(totalsOf(reports)).toEqual({
    landed: 2,
    needsYou: 1,
    toReview: 0,
    added: 10,
    removed: 2,
    workMs: 3,
    tokens: 15,
  })
})
