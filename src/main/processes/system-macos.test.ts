import { expect, test } from 'vitest'
import { macosSystem } from './system-macos'

test('macOS: ps gives identity, marker and foreground, and zombies count as ended', async () => {
  const system = macosSystem(async (_, args) => {
    if (args.includes('-E'))
      return '  40 /bin/zsh -l HOME=/u MUSTER_TREE=ours\n  41 grep  MUSTER_TREE=ours HOME=/u\n'
    if (args.includes('pid=,command=')) return '  40 /bin/zsh -l\n  41 grep  MUSTER_TREE=ours\n'
    return [
      '  40     1    40    41 Ss   Fri Dec  4 09:05:01 2026     /bin/zsh',
      '  41    40    41    41 S+   Fri Dec 25 10:00:00 2026     /Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      '  42    40    41    41 Z+   Fri Dec 25 10:00:00 2026     (gone)',
    ].join('\n')
  })
  expect(
    (await system.list()).map((info) => [
      info.pid,
      info.name,
      info.foregroundGroup,
      info.start,
      info.marker(),
    ]),
  ).toEqual([
    [40, 'zsh', 41, Date.UTC(2026, 11, 4, 9, 5, 1), 'ours'],
    [41, 'Google Chrome', 41, Date.UTC(2026, 11, 25, 10), undefined],
  ])
  await expect(macosSystem(async () => '').list()).rejects.toThrow('no processes')
})
