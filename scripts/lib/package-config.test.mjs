import { readdirSync, statSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../../e2e/support/fixtures'
import { packageConfig, prepareNativeModules } from './package-config.mjs'

test('a package has a feed only if it is given one, and never an unencrypted one', () => {
  const feedOf = (address) => packageConfig({ MUSTER_UPDATE_FEED: address }).publish
  expect(feedOf('')).toBeNull()
  expect(feedOf('https://updates.example/muster/')).toMatchObject({ url: 'https://updates.example/muster/' })
  for (const address of ['http://updates.example', 'updates.example'])
    expect(() => feedOf(address)).toThrow(`must be an https address, not "${address}"`)
})

test(
  'a macOS package gets a spawn-helper that can run, and only its own binaries',
  { tags: ['posix'] },
  ({ world }) => {
    const helper = world.write('modules/node-pty/prebuilds/darwin-arm64/spawn-helper', '', 0o644)
    world.write('modules/node-pty/prebuilds/darwin-x64/spawn-helper', '')
    world.write('modules/@parcel/watcher-darwin-arm64/watcher.node', '')
    const prepare = (arch) => prepareNativeModules(world.path('modules'), 'darwin', arch)

    expect(() => prepare('x64')).toThrow('@parcel/watcher is not installed for darwin-x64')
    expect(() => prepare('ia32')).toThrow('node-pty has no binary for darwin-ia32')
    world.write('modules/koffi/src/koffi/index.js', '')
    expect(() => prepare('arm64')).toThrow('lacks @koromix/koffi-darwin-arm64/darwin_arm64/koffi.node')
    world.write('modules/@koromix/koffi-darwin-arm64/darwin_arm64/koffi.node', '')
    prepare('arm64')
    expect(statSync(helper).mode & 0o777).toBe(0o755)
    expect(readdirSync(world.path('modules/node-pty/prebuilds'))).toEqual(['darwin-arm64'])
  },
)

test('a Windows package keeps the newer ConPTY, and is refused without it', ({ world }) => {
  const conpty = 'modules/node-pty/prebuilds/win32-x64/conpty'
  world.write(`${conpty}/conpty.dll`, '')
  world.write('modules/@parcel/watcher-win32-x64/watcher.node', '')
  world.write('modules/koffi/src/koffi/index.js', '')
  world.write('modules/@koromix/koffi-win32-x64/win32_x64/koffi.node', '')
  const prepare = () => prepareNativeModules(world.path('modules'), 'win32', 'x64')

  expect(prepare).toThrow('lacks node-pty/prebuilds/win32-x64/conpty/OpenConsole.exe')
  world.write(`${conpty}/OpenConsole.exe`, '')
  prepare()
  expect(readdirSync(world.path(conpty))).toHaveLength(2)
})
