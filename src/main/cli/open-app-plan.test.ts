import { expect, test, vi } from 'vitest'
import { explainEarlyExit, planLaunch } from './open-app-plan'
import type { Desktop } from './open-app-plan'
import { describeCopy } from './own-copy'

const desktop = (overrides: Partial<Desktop> = {}): Desktop => ({
  platform: 'linux',
  env: { WAYLAND_DISPLAY: 'wayland-0' },
  isRoot: false,
  copy: { root: '/src/muster', isPackaged: false },
  electron: () => '/cache/electron',
  ...overrides,
})

test.for([
  ['linux', '/opt/Muster/muster-app', '/opt/Muster/resources/app', true],
  [
    'darwin',
    '/Applications/Muster.app/Contents/MacOS/Muster',
    '/Applications/Muster.app/Contents/Resources/app',
    true,
  ],
  ['win32', 'C:\\Muster\\Muster.exe', 'C:\\Muster\\resources\\app', true],
  ['linux', '/src/muster/node_modules/electron/dist/electron', '/src/muster', false],
] as const)('on %s, %s running %s is packaged: %s', ([platform, execPath, root, isPackaged]) => {
  expect(describeCopy(root, { platform, execPath, env: {} }).isPackaged).toBe(isPackaged)
})

test("another program's AppImage variables are not taken for Muster's own", () => {
  const env = { APPDIR: '/tmp/.mount_a', APPIMAGE: '/apps/a.AppImage' }
  const copyIn = (folder: string) =>
    describeCopy(`${folder}/resources/app`, { platform: 'linux', execPath: `${folder}/muster-app`, env })
  expect(copyIn('/tmp/.mount_a').appImage).toBe('/apps/a.AppImage')
  expect(copyIn('/tmp/.mount_ab').appImage).toBeUndefined()
})

test('each kind of copy is started in its own way, with the sandbox on unless as root', () => {
  const link = 'muster://task/1'
  const packaged = { root: '/opt/Muster/resources/app', isPackaged: true }
  expect(planLaunch(desktop(), link)).toEqual({ executable: '/cache/electron', args: ['/src/muster', link] })
  expect(planLaunch(desktop({ copy: packaged, isRoot: true })).args).toEqual(['--no-sandbox'])
  expect(planLaunch(desktop({ copy: { ...packaged, appImage: '/apps/Muster.AppImage' } }))).toEqual({
    executable: '/apps/Muster.AppImage',
    args: [],
  })
})

test('a switch for a link, or no display, is refused before anything is downloaded', () => {
  const electron = vi.fn(() => '')
  expect(() => planLaunch(desktop({ electron }), '--inspect')).toThrow('starts with muster://')
  expect(() => planLaunch(desktop({ electron, env: {} }))).toThrow(/no display.*muster serve/)
  expect(electron).not.toHaveBeenCalled()
  expect(planLaunch(desktop({ platform: 'darwin', env: {} })).args).toEqual(['/src/muster'])
})

test.for([
  [
    'The SUID sandbox helper binary was found, but is not configured correctly.',
    "chmod 4755 '/my cache/chrome-sandbox'",
  ],
  ['electron: error while loading shared libraries: libnss3.so: cannot open', 'system library libnss3.so.'],
  ['Missing X server or $DISPLAY', 'could not connect to the display'],
  ['muster: The data folder is in use.\n', '(exit code 1).\nmuster: The data folder is in use.'],
] as const)('an early end is explained: %s', ([printed, explanation]) => {
  expect(explainEarlyExit('/my cache/electron', 'exit code 1', printed)).toContain(explanation)
})
