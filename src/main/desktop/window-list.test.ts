import fc from 'fast-check'
import { expect, test } from 'vitest'
import { placeOfLink } from '@shared/links'
import { MOST_WINDOWS } from '@shared/windows'
import { parseWindowList, titlesOf, windowFor } from './window-list'

const bounds = { x: 1, y: 2, width: 800, height: 600 }
const showing = (id: string, more: object = {}) => ({
  id,
  showing: { title: '', places: [], beside: [], isGeneral: false, ...more },
})

test('the bounds of the only window become those of the first', () => {
  expect(parseWindowList(bounds)).toEqual({ windows: [{ id: 'first', bounds }], closed: [] })
})

test('whatever the file holds, it gives windows that can be opened, and none that is to be cleared away', () => {
  const id = fc.oneof(fc.constantFrom('first', 'a'), fc.stringMatching(/^[a-z]{2}$/))
  const record = fc.record({
    id,
    bounds: fc.oneof(fc.constant(bounds), fc.jsonValue()),
    showing: fc.jsonValue(),
  })
  const list = fc.record({ windows: fc.array(record, { maxLength: 30, size: 'max' }), closed: fc.array(id) })
  fc.assert(
    fc.property(fc.oneof(list, fc.jsonValue()), (stored) => {
      const { windows, closed } = parseWindowList(stored)
      const ids = windows.map((one) => one.id)
      expect(ids.length).toBeGreaterThan(0)
      expect(ids.length).toBeLessThanOrEqual(MOST_WINDOWS)
      expect(new Set(ids).size).toBe(ids.length)
      expect(closed.filter((one) => ids.includes(one))).toEqual([])
      for (const one of windows) expect([undefined, bounds]).toContainEqual(one.bounds)
    }),
  )
})

test('a link goes to its task’s window, then to a grid that has it, then to one with a sidebar', () => {
  const windows = [
    showing('grid', { beside: ['login', 'docs'] }),
    showing('own', { places: ['login', 'shell'] }),
    showing('general', { isGeneral: true }),
    showing('history', { places: ['view history'] }),
  ]
  const links = ['task/login', 'session/shell', 'task/docs', 'task/other', 'new', 'task/%', 'transcript/pi/1']
  expect(links.map((link) => windowFor(windows, placeOfLink(`muster://${link}`))?.id)).toEqual([
    'own',
    'own',
    'grid',
    'general',
    'general',
    'general',
    'history',
  ])
  expect(windowFor(windows.slice(0, 2), 'other')?.id).toBe('grid')
})

test('no two windows have one title, and none changes as the focus moves', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('', 'Board', 'Login'), { maxLength: MOST_WINDOWS }), (titles) => {
      const windows = titles.map((title, index) => showing(`w${index}`, { title }))
      expect(new Set(titlesOf(windows).values()).size).toBe(titles.length)
      expect(titlesOf(windows.toReversed())).toEqual(titlesOf(windows))
    }),
  )
})
