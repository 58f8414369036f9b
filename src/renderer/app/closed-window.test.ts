import { expect, test } from 'vitest'
import type { WorkspaceState } from '@/shell/store'
import { withClosedWindow } from './closed-window'

const [mine, theirs] = [{ focused: 'mine' }, { focused: 'theirs' }]
const board: WorkspaceState = { view: 'board', layouts: {}, isSidebarHidden: true, isPanelWide: false }
const closed: WorkspaceState = {
  view: 'task',
  current: 'shown',
  panel: 'review',
  layouts: { shown: theirs, both: theirs, other: theirs },
  isSidebarHidden: false,
  isPanelWide: true,
  groupsByStage: true,
}

test('a closed window leaves the tabs of its task, and whatever the other lacks', () => {
  expect(withClosedWindow({ ...board, layouts: { shown: mine, both: mine } }, closed)).toEqual({
    ...board,
    layouts: { shown: theirs, both: mine, other: theirs },
    groupsByStage: true,
  })
})

test('tabs that are in view stay as they are', () => {
  const own: WorkspaceState = { ...board, view: 'task', current: 'shown', layouts: { shown: mine } }
  expect(withClosedWindow(own, closed).layouts.shown).toBe(mine)
})
