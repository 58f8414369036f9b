import { expect, test, vi } from 'vitest'
import { updateHost, useEngine } from '@/engine/store'
import type { Host } from '@/engine/store'
import { followNews, missedNewsAt, seeAllNews, useSeenNews } from './news'

vi.mock('@/engine/persist', () => ({}))
vi.mock('@/ui/desktop', () => ({ isBrowser: true }))
vi.mock('@/ui/frame', () => ({}))
vi.stubGlobal('window', new EventTarget())
vi.stubGlobal('document', { hasFocus: () => true })

const missed = (): number => missedNewsAt(useEngine.getState(), useSeenNews.getState())
const hear = (host: string, newsAt: number): void =>
  updateHost(host, { isConnected: true, backlog: { newsAt } })

const unheard = { isConnected: false } as Host
useEngine.setState({ hosts: { fast: unheard, slow: unheard } })
followNews()

test('what a host did out of earshot is missed, whatever another host’s clock says', () => {
  hear('fast', 900)
  expect(missed()).toBe(900)
  seeAllNews()
  hear('slow', 10)
  expect(missed()).toBe(10)
  seeAllNews()
  hear('slow', 20)
  expect(missed()).toBe(0)
  updateHost('slow', { isConnected: false })
  updateHost('slow', { isConnected: true })
  hear('slow', 30)
  expect(missed()).toBe(30)
})

test('news is missed by a user who has walked away from a focused window', () => {
  hear('slow', 35)
  seeAllNews()
  vi.setSystemTime(Date.now() + 3 * 60_000)
  hear('slow', 40)
  expect(missed()).toBe(40)
  seeAllNews()
  window.dispatchEvent(new Event('keydown'))
  hear('slow', 50)
  expect(missed()).toBe(0)
})
