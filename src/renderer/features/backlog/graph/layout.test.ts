import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NODE, layOut, moveInGraph } from './layout'

/** Each may wait for any before it, and they are listed in any order. */
const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 30, size: 'max' })
  .map((all) =>
    all.map((picks, index) => ({
      id: `${index}`,
      after: index ? picks.map((pick) => `${pick % index}`) : [],
    })),
  )
  .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }))

test('no node covers another or an edge, each edge leads to the right, and keys reach every node', () => {
  fc.assert(
    fc.property(graphs, (waiters) => {
      const layout = layOut(waiters)
      const { nodes, edges, width, height } = layout
      const at = new Map(nodes.map((node) => [node.id, node]))
      expect([...at.keys()].sort()).toEqual(waiters.map(({ id }) => id).sort())
      expect(nodes.filter(({ x, y }) => y < 0 || x + NODE.width > width || y + NODE.height > height)).toEqual(
        [],
      )
      expect(
        nodes.filter((a) => nodes.some((b) => a !== b && a.x === b.x && Math.abs(a.y - b.y) < NODE.height)),
      ).toEqual([])

      expect(edges.length).toBe(waiters.flatMap(({ after }) => [...new Set(after)]).length)
      const middle = (id: string, dx: number) => ({
        x: (at.get(id)?.x ?? 0) + dx,
        y: (at.get(id)?.y ?? 0) + NODE.height / 2,
      })
      expect(edges.map(({ points }) => [points[0], points.at(-1)])).toEqual(
        edges.map(({ from, to }) => [middle(from, NODE.width), middle(to, 0)]),
      )
      expect(
        edges.filter(({ points }) => points.some(({ x }, index) => x <= (points[index - 1]?.x ?? 0))),
      ).toEqual([])
      const passing = edges.flatMap(({ points }) => points.slice(1, -1))
      expect(
        passing.filter((point) =>
          nodes.some(({ x, y }) => point.x === x && point.y >= y && point.y <= y + NODE.height),
        ),
      ).toEqual([])

      const reached = new Set([moveInGraph(layout, undefined, 'ArrowDown')])
      for (const id of reached)
        for (const key of ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight'])
          reached.add(moveInGraph(layout, id, key))
      expect(reached.size).toBe(nodes.length)
    }),
  )
})

test('a chain of 5,000 is one straight line', () => {
  const chain = Array.from({ length: 5000 }, (_, index) => ({ id: `${index}`, after: [`${index - 1}`] }))
  expect(layOut(chain).height).toBe(NODE.height)
})
