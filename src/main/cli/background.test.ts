import { expect, test } from 'vitest'
import { onHost } from '../api/remote/hosts/commands'
import { waitAfter } from '../api/remote/hosts/host'
import { outsideUnit } from './background'
import { planCopy } from './lasting-copy'

test('a packaged app is copied whole, and on Windows under a name that its installer does not end', () => {
  const plan = (root: string, executable: string, platform: NodeJS.Platform) =>
    planCopy({ root, isPackaged: true }, executable, platform)
  expect(plan('/tmp/.mount_M/resources/app', '/tmp/.mount_M/muster-app', 'linux')).toEqual({
    installation: '/tmp/.mount_M',
    root: '.mount_M/resources/app',
    executable: '.mount_M/muster-app',
  })
  expect(
    plan('/A/Muster.app/Contents/Resources/app', '/A/Muster.app/Contents/MacOS/Muster', 'darwin'),
  ).toEqual({
    installation: '/A/Muster.app',
    root: 'Muster.app/Contents/Resources/app',
    executable: 'Muster.app/Contents/MacOS/Muster',
  })
  expect(plan('C:\\P\\Muster\\resources\\app', 'C:\\P\\Muster\\Muster.exe', 'win32').renamed).toBe(
    'Muster\\muster-engine.exe',
  )
})

test('only an engine started from a desktop’s unit gets a scope, and only where that works', () => {
  const app = '0::/user.slice/user-1000.slice/user@1000.service/app.slice/app-muster.scope'
  const login = '0::/user.slice/user-1000.slice/session-3.scope'
  expect([
    outsideUnit(app, () => true)[0],
    outsideUnit(app, () => false),
    outsideUnit(login, () => true),
  ]).toEqual(['systemd-run', [], []])
})

test('a path on a host stays one word, and the waits between links grow to a ceiling', () => {
  expect(onHost({ name: 'box' }, ['/a b/$(x)', 'connect']).slice(-3)).toEqual([
    '--',
    'box',
    "'/a b/$(x)' connect",
  ])
  expect([0, 1, 5, 6, 2000].map((failures) => waitAfter(failures, 1))).toEqual([
    500, 1000, 16_000, 30_000, 30_000,
  ])
})
