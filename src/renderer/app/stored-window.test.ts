import { expect, test } from 'vitest'
import { upgradeWindow } from './stored-window'

const released = {
  view: 'task',
  current: 't',
  grid: ['t'],
  showsProcesses: false,
  showsReview: true,
  isReviewWide: true,
  layouts: {
    empty: {},
    t: {
      focused: 'b',
      root: {
        id: 's',
        direction: 'vertical',
        size: 30,
        first: { id: 'g', tabs: ['a', 'b'], active: 'b' },
        second: { id: 'h', tabs: ['c'], active: 'c' },
      },
    },
  },
}
const session = (id) => ({ kind: 'session', id })

test('a format 2 window keeps its tabs, splits, panel and grid', () => {
  expect(upgradeWindow(released)).toEqual({
    view: 'task',
    current: 't',
    grid: ['t'],
    panel: 'review',
    isPanelWide: true,
    layouts: {
      empty: {},
      t: {
        focused: 'b',
        root: {
          id: 's',
          direction: 'vertical',
          size: 30,
          first: { id: 'g', tabs: [session('a'), session('b')], active: 'b' },
          second: { id: 'h', tabs: [session('c')], active: 'c' },
        },
      },
    },
  })
})

test('what is upgraded already stays as it is', () => {
  const upgraded = JSON.parse(JSON.stringify(upgradeWindow(released)))
  expect(upgradeWindow(upgraded)).toEqual(upgraded)
})
