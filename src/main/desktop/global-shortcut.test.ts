import { expect, test } from 'vitest'
import { Shortcut } from './global-shortcut'

function desktop(platform: NodeJS.Platform, ...taken: string[]) {
  const held = new Set(taken)
  const system = {
    register: (keys: string) => !held.has(keys) && Boolean(held.add(keys)),
    unregister: (keys: string) => void held.delete(keys),
  }
  return { held, shortcut: new Shortcut(system, platform, () => undefined) }
}

test('a taken shortcut says so, releases the old one, and can be tried again', () => {
  const { held, shortcut } = desktop('darwin', 'Cmd+Space')
  shortcut.set('F13')
  expect(() => shortcut.set('Cmd+Space')).toThrow('"Cmd+Space" is taken by another program')
  expect([...held, shortcut.registered]).toEqual(['Cmd+Space', ''])
  held.clear()
  shortcut.set('Cmd+Space')
  expect(shortcut.registered).toBe('Cmd+Space')
})

test.each([
  ['Crtl+K', 'is not a shortcut'],
  ['Ctrl+', 'is not a shortcut'],
  ['Ctrl+é', 'is not a shortcut'],
  ['K', 'in the way of typing'],
  ['Shift+K', 'in the way of typing'],
  ['Cmd+K', 'only macOS has'],
])('%s never reaches the system', (keys, reason) => {
  const { held, shortcut } = desktop('win32')
  expect(() => shortcut.set(keys)).toThrow(reason)
  expect(held.size).toBe(0)
})
