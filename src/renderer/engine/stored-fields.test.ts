import fc from 'fast-check'
import { expect, test } from 'vitest'
import { StoredFields, withChanges } from './stored-fields'
import type { Changes, Fields } from './stored-fields'

/** Two windows over one shelf. Each leaves out of its part what is empty, and what it cannot place. */
function twoWindows(unknownTo: [string[], string[]] = [[], []]) {
  const world = { shelf: '{}' }
  const windows = unknownTo.map((unknown) => {
    const own = { state: {} as Fields, mail: [] as Changes[] }
    const part = () =>
      Object.fromEntries(Object.entries(own.state).filter(([name, text]) => text && !unknown.includes(name)))
    return Object.assign(own, { stored: new StoredFields(part) })
  })
  function type(who: number, name: string, text: string): void {
    const window = windows[who]
    window.state = { ...window.state, [name]: text }
    const changes = window.stored.takeChanges()
    if (!changes) return
    world.shelf = window.stored.text
    windows[1 - who].mail.push(changes)
  }
  function deliver(who: number): void {
    const window = windows[who]
    const changes = window.mail.shift()
    if (!changes) return
    window.stored.receive(changes, () => (window.state = withChanges(window.state, changes)))
    world.shelf = window.stored.text
  }
  return { world, windows, type, deliver }
}

test('changes to different fields all reach both windows and the shelf, however they cross', () => {
  const step = fc.record({
    who: fc.constantFrom(0, 1),
    name: fc.constantFrom('a', 'b'),
    text: fc.option(fc.constantFrom('', 'one', 'two')),
  })
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const { world, windows, type, deliver } = twoWindows()
      const typed: Fields = {}
      for (const { who, name, text } of steps) {
        if (text === null) deliver(who)
        else type(who, name + who, (typed[name + who] = text))
      }
      for (const who of [0, 1]) while (windows[who].mail.length > 0) deliver(who)
      const written = (fields: Fields) =>
        Object.fromEntries(Object.entries(fields).filter(([, text]) => text))
      for (const held of [JSON.parse(world.shelf), ...windows.map(({ state }) => written(state))])
        expect(held).toEqual(written(typed))
    }),
  )
})

test('a window that does not know a new session yet keeps its draft on the shelf', () => {
  const { world, type, deliver } = twoWindows([[], ['new']])
  type(0, 'new', 'Hello')
  deliver(1)
  type(1, 'old', 'Hi')
  expect(JSON.parse(world.shelf)).toEqual({ new: 'Hello', old: 'Hi' })
})
