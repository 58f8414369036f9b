import fc from 'fast-check'
import { expect, test } from 'vitest'
import { focusTab, groupWith, groupsOf, placeTab, reconcile, removeTab, tabsOf } from './layout'
import type { Layout } from './layout'

const tabOf = (id) => ({ kind: 'session', id }) as const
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
          layout = placeTab(layout, tabOf(moved), {
            groupId: groupWith(layout, near)?.id,
            zone,
            before: near,
          })
        else layout = (action === 'remove' ? removeTab : focusTab)(layout, moved)
        if (action === 'place') open.add(moved)
        if (action === 'remove') open.delete(moved)

        expect(tabsOf(layout).sort((a, b) => a.id.localeCompare(b.id))).toEqual([...open].sort().map(tabOf))
        expect(groupsOf(layout.root).every(({ tabs, active }) => tabs.some(({ id }) => id === active))).toBe(
          true,
        )
        expect(groupWith(layout, layout.focused)?.active).toBe(layout.focused)
        expect(layout.focused === undefined).toBe(open.size === 0)
      }
    }),
  )
})

test('a session that appears does not take the keyboard, and an unchanged layout stays the same object', () => {
  const layout = reconcile(
    reconcile({}, [tabOf('a')], () => true),
    ['a', 'b'].map(tabOf),
    () => true,
  )
  expect(layout).toMatchObject({ root: { tabs: ['a', 'b'].map(tabOf), active: 'a' }, focused: 'a' })
  expect(reconcile(layout, ['a', 'b'].map(tabOf), () => true)).toBe(layout)
})
