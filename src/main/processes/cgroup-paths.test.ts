import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cgroupName, folderOf, markersIn, parseCgroup } from './cgroup-paths'

test('any markers come back from the cgroup of a process, the outermost first', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom('a', '/', '%', '.', ' ', '\n', ':', '字') })),
      (markers) => {
        const path = ['/app.slice', ...markers.map(cgroupName), 'its-own'].join('/')
        expect(markersIn(parseCgroup(`10:cpu:/${cgroupName('old')}\n0::${path}\n`))).toEqual(markers)
      },
    ),
  )
})

test('a system with only version 1 has no cgroup, and a damaged name does no harm', () => {
  expect(parseCgroup('10::/a\n1:name=systemd:/user.slice\n')).toBeUndefined()
  expect(markersIn('/muster-tree-%zz')).toEqual(['%zz'])
})

const mount = (root: string, at: string, type = 'cgroup2') =>
  `46 36 0:42 ${root} ${at} rw,relatime shared:9 - ${type} ${type} rw\n`

test.for<[string, string, string | undefined]>([
  ['/a/b', mount('/', '/v1', 'cgroup') + mount('/', '/sys/fs/cgroup/unified'), '/sys/fs/cgroup/unified/a/b'],
  ['/a/b', mount('/a', '/my\\040groups'), '/my groups/b'],
  ['/ab', mount('/a', '/groups'), undefined],
  ['/../b', mount('/', '/groups'), undefined],
  ['/a', '', undefined],
])('the folder of %s under %j', ([cgroup, mountinfo, folder]) => {
  expect(folderOf(cgroup, mountinfo)).toBe(folder)
})
