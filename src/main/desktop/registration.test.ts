import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { replaceFile } from '../store/files'
import { ENTRY_NAME, desktopEntry, execWord, readEntry } from './desktop-entry'
import { installationOf } from './installation'
import { registerLinks } from './link-registration'
import { setStartAtLogin, wasStartedAtLogin } from './login-item'

function installed(platform: NodeJS.Platform, executable: string, copy = {}) {
  const userHome = fs.mkdtempSync(join(tmpdir(), 'muster-'))
  onTestFinished(() => fs.rmSync(userHome, { recursive: true }))
  const env = { XDG_DATA_DIRS: join(userHome, 'system') }
  return installationOf(
    { root: '/src/muster', isPackaged: true, ...copy },
    { platform, executable, env, userHome, hasSandbox: true },
  )
}

const electron = (current = {}) => ({
  getLoginItemSettings: (): any => ({ openAtLogin: false, ...current }),
  setLoginItemSettings: vi.fn((item: object) => void Object.assign(current, item)),
  setAsDefaultProtocolClient: vi.fn(() => true),
})

test.each([
  ['/opt/Muster/muster', '/opt/Muster/muster'],
  ['/my apps/100%', '"/my apps/100%%"'],
  ['a"$`b', '"a\\\\"\\\\$\\\\`b"'],
  ['a\\b', String.raw`"a\\\\b"`],
  ['a\nHidden=true', String.raw`"a\nHidden=true"`],
])('%j is one word of an Exec line', (word, written) => expect(execWord(word)).toBe(written))

test('an AppImage starts at login from its own file, and an entry that the user disabled stays so', () => {
  const installation = installed('linux', '/tmp/.mount_a/muster', { appImage: '/my apps/Muster.AppImage' })
  const path = join(installation.userHome, '.config/autostart', ENTRY_NAME)
  setStartAtLogin(installation, electron(), true)
  expect(readEntry(path)).toContain('\nExec="/my apps/Muster.AppImage" --at-login\n')
  fs.appendFileSync(path, 'Hidden=true\n')
  setStartAtLogin(installation, electron(), true)
  expect(readEntry(path)).toContain('Hidden=true')
})

test('Windows is given the whole command for login and for links', async () => {
  const system = electron()
  const installation = installed('win32', 'C:\\electron.exe', { isPackaged: false })
  setStartAtLogin(installation, system, true)
  await registerLinks(installation, system, vi.fn())
  expect(system.setLoginItemSettings.mock.calls).toEqual([
    [{ openAtLogin: true, path: 'C:\\electron.exe', args: ['/src/muster', '--at-login'] }],
  ])
  expect(system.setAsDefaultProtocolClient.mock.calls).toEqual([
    ['muster', 'C:\\electron.exe', ['/src/muster', '--']],
  ])
})

test('macOS registers the installed app, and never a bare Electron', async () => {
  const system = electron({ wasOpenedAtLogin: true })
  const checkout = installed('darwin', '/Electron', { isPackaged: false })
  expect(() => setStartAtLogin(checkout, system, true)).toThrow('only the installed')
  await expect(registerLinks(checkout, system, vi.fn())).rejects.toThrow('only to the installed')
  setStartAtLogin(installed('darwin', '/Muster'), system, true)
  await registerLinks(installed('darwin', '/Muster'), system, vi.fn())
  expect(system.setLoginItemSettings.mock.calls).toEqual([[{ openAtLogin: true }]])
  expect(system.setAsDefaultProtocolClient.mock.calls).toEqual([['muster']])
  expect([wasStartedAtLogin('darwin', [], system), wasStartedAtLogin('win32', [], system)]).toEqual([
    true,
    false,
  ])
})

test('a login item that macOS drops or holds back is reported, and a held one can be removed', () => {
  const app = installed('darwin', '/Muster')
  const unsigned = { ...electron(), setLoginItemSettings: vi.fn() }
  expect(() => setStartAtLogin(app, unsigned, true)).toThrow('signed app')
  const held = electron({ status: 'requires-approval' })
  expect(() => setStartAtLogin(app, held, true)).toThrow('Login Items')
  setStartAtLogin(app, held, false)
  expect(held.setLoginItemSettings.mock.calls).toEqual([[{ openAtLogin: false }]])
})

test('Linux gets an entry of its own, until a package brings one', async () => {
  const installation = installed('linux', '/opt/Muster/muster')
  const path = join(installation.userHome, '.local/share/applications', ENTRY_NAME)
  const run = vi.fn<(command: string[]) => Promise<string>>(async () => 'chosen.desktop\n')
  await registerLinks(installation, electron(), run)
  await registerLinks(installation, electron(), run)
  expect(readEntry(path)).toContain('\nExec=/opt/Muster/muster %u\n')
  expect(run.mock.calls.map(([command]) => command[1])).toEqual(['default', 'query'])

  const packaged = 'Exec=/opt/Muster/muster %U\nMimeType=x-scheme-handler/muster;\n'
  replaceFile(join(installation.userHome, 'system/applications/muster.desktop'), packaged)
  await registerLinks(installation, electron(), run)
  expect([fs.existsSync(path), run.mock.calls.length]).toEqual([false, 2])
})

test('an entry names an icon that outlasts the mount of an AppImage', () => {
  const root = join(import.meta.dirname, '../../..')
  const iconOf = (installation: any) => /^Icon=(.*)$/m.exec(desktopEntry(installation))?.[1] ?? ''
  const shipped = iconOf(installed('linux', '/opt/Muster/muster', { root }))
  const mounted = installed('linux', '/tmp/.mount_a/muster', { root, appImage: '/Muster.AppImage' })
  expect(iconOf(mounted)).toContain(mounted.userHome)
  expect(fs.readFileSync(iconOf(mounted)).equals(fs.readFileSync(shipped))).toBe(true)
})
