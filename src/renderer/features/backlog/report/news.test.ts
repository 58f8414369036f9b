import { expect, test, vi } from 'vitest'
import { updateHost, useEngine } from '@/engine/store'
import type { Host } from '@/engine/store'
import { followNews, missedNewsAt, seeAllNews, useSeenNews } from './news'

vi.mock('@/engine/persist', () => ({}))
vi.mock('@/ui/window-focus', () => ({ isUserHere: () => true }))

const missed = (): number => missedNewsAt(useEngine.getState(), useSeenNews.getState())
const hear = (host: string, newsAt: number): void =>
  updateHost(host, { isConnected: true, backlog: { newsAt } })

test('what a host did out of earshot is missed, whatever another host’s clock says', () => {
  const unheard = { isConnected: false } as Host
  useEngine.setState({ hosts: { fast: unheard, slow: unheard } })
  followNews()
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
