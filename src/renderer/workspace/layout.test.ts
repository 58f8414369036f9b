import fc from 'fast-check'
import { expect, test } from 'vitest'
import { focusTab, groupWith, groupsOf, placeTab, reconcile, removeTab, tabsOf } from './layout'
import type { Layout } from './layout'

const tab = fc.constantFrom(...'abcde'.split(''))
const step = fc.record({
  action: fc.constantFrom('place', 'place', 'remove', 'focus'),
  tab,
  near: tab,
  zone: fc.constantFrom('center', 'left', 'right', 'top', 'bottom'),
})

test('no sequence of moves loses a tab, doubles one or hides the focused one', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const open = new Set<string>()
      let layout: Layout = {}
      for (const { action, tab: moved, near, zone } of steps) {
        if (action === 'place')
          layout = placeTab(layout, moved, { groupId: groupWith(layout, near)?.id, zone, before: near })
        else layout = (action === 'remove' ? removeTab : focusTab)(layout, moved)
        if (action === 'place') open.add(moved)
        if (action === 'remove') open.delete(moved)

        expect(tabsOf(layout).sort()).toEqual([...open].sort())
        expect(groupsOf(layout.root).every(({ tabs, active }) => tabs.includes(active))).toBe(true)
        expect(groupWith(layout, layout.focused)?.active).toBe(layout.focused)
        expect(layout.focused === undefined).toBe(open.size === 0)
      }
    }),
  )
})

test('a session that appears does not take the keyboard, and an unchanged layout stays the same object', () => {
  const layout = reconcile(
    reconcile({}, ['a'], () => true),
    ['a', 'b'],
    () => true,
  )
  expect(layout).toMatchObject({ root: { tabs: ['a', 'b'], active: 'a' }, focused: 'a' })
  expect(reconcile(layout, ['a', 'b'], () => true)).toBe(layout)
})
