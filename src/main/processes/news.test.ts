import fc from 'fast-check'
import { expect, test } from 'vitest'
import { News } from './news'
import { survey } from './tree'

const processOf = (pid: number, ppid: number, session: number, marker?: string) => ({
  pid,
  ppid,
  session,
  start: pid,
  name: 'any',
  argv: () => [],
  marker: () => marker,
})
const treeOf = (pid: number): any => ({
  marker: `engine/${pid}`,
  reach: 'everything',
  root: { pid, start: pid },
  noted: [],
  foreground: [],
})
const notedIn = (trees: any[]) => trees.map(({ noted }) => noted.map(({ pid }: any) => pid).sort())

test('surveying only the trees that are concerned notes what surveying all would', () => {
  const step = fc.record({ act: fc.constantFrom('fork', 'hide', 'detach', 'exit', 'look'), whose: fc.nat() })
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
      let processes = [processOf(1, 0, 1), processOf(2, 1, 2, 'engine/2'), processOf(3, 1, 3, 'engine/3')]
      const [news, some, all] = [new News(), [2, 3].map(treeOf), [2, 3].map(treeOf)]
      for (const [index, { act, whose }] of steps.entries()) {
        const [pid, parent = processOf(1, 0, 1)] = [index + 10, processes[whose % processes.length]]
        if (act === 'look') {
          for (const tree of news.concerned(some, processes)) survey(tree, processes, [])
          for (const tree of all) survey(tree, processes, [])
          expect(notedIn(some)).toEqual(notedIn(all))
        } else if (act !== 'exit')
          processes = [
            ...processes,
            processOf(
              pid,
              parent.pid,
              act === 'detach' ? pid : parent.session,
              act === 'hide' ? undefined : parent.marker(),
            ),
          ]
        else if (parent.pid > 1)
          processes = processes
            .filter((one) => one !== parent)
            .map((one) => (one.ppid === parent.pid ? { ...one, ppid: 1 } : one))
      }
    }),
  )
})

test('a stranger’s process concerns no tree', () => {
  const [news, trees, before] = [
    new News(),
    [treeOf(2)],
    [processOf(1, 0, 1), processOf(2, 1, 2, 'engine/2')],
  ]
  expect(news.concerned(trees, before)).toEqual(trees)
  expect(news.concerned(trees, [...before, processOf(9, 1, 1)])).toEqual([])
})
