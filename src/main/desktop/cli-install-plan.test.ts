import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { installCommand } from './cli-install-plan'
import type { Entry, Machine } from './cli-install-plan'

const OWN = '/home/a/.local/bin/muster'

function machine(overrides: Partial<Machine> = {}, files: Record<string, Entry> = {}) {
  const self: Machine = {
    platform: 'linux',
    home: '/home/a',
    path: '/home/a/.local/bin/:/usr/bin',
    execPath: '/opt/Muster/muster-app',
    copy: { root: '/opt/Muster/resources/app', isPackaged: true },
    inspect: (path) => files[path],
    isWritable: () => false,
    writeExecutable: (path, text) => void (files[path] = { text }),
    ...overrides,
  }
  return { ...self, files }
}

test('it installs once, and follows the app when that moves', () => {
  const first = machine()
  expect(installCommand(first)).toBe(`Installed the muster command at ${OWN}.`)
  expect(installCommand(first)).toMatch(/already installed/)
  installCommand({ ...first, copy: { ...first.copy, appImage: "/home/a/it's.AppImage" } })
  expect(first.files[OWN]?.text).toContain(`exec '/home/a/it'\\''s.AppImage' -e `)
})

test.for([
  ['/usr/bin/muster', { text: readFileSync('resources/deb/muster', 'utf8') }],
  [OWN, { text: '', linkTo: '/opt/Muster/resources/app/out/main/cli.js' }],
] as const)("the deb's and npm's own commands count as installed: %s", ([path, entry]) => {
  const user = machine({}, { [path]: entry })
  expect(installCommand(user)).toBe(`The muster command is already installed, at ${path}.`)
  expect(user.files).toEqual({ [path]: entry })
})

test.for([{ text: '#!/bin/sh\necho mine\n' }, { text: '# Written by Muster.\n', linkTo: '/usr/bin/muster' }])(
  'a file or link that Muster did not write is kept: %o',
  (entry) => {
    const user = machine({}, { [OWN]: entry })
    expect(() => installCommand(user)).toThrow(`${OWN} exists and Muster did not write it`)
    expect(user.files[OWN]).toBe(entry)
  },
)

test('it says when typing muster would not run what it installed', () => {
  expect(installCommand(machine({ path: '/usr/bin' }))).toMatch(/not on your PATH/)
  const shadowed = machine({ path: '/usr/bin:/home/a/bin' }, { '/usr/bin/muster': { text: 'other' } })
  expect(installCommand(shadowed)).toMatch(/\/home\/a\/bin\/muster\. \/usr\/bin\/muster comes before it/)
})

test('a failed write names the file and the cause', () => {
  const writeExecutable = () => {
    throw new Error('read-only file system')
  }
  expect(() => installCommand(machine({ writeExecutable }))).toThrow(`${OWN}: read-only file system`)
})

test('macOS uses a shared folder only if it is writable, and refuses a copy that will vanish', () => {
  const mac = { platform: 'darwin', path: '/usr/local/bin:/usr/bin' } as const
  expect(installCommand(machine({ ...mac, isWritable: () => true }))).toContain('/usr/local/bin/muster.')
  expect(installCommand(machine(mac))).toContain(OWN)
  for (const folder of ['/Volumes/Muster 0.1.0-arm64', '/private/var/T/AppTranslocation/1/d']) {
    const execPath = `${folder}/Muster.app/Contents/MacOS/Muster`
    expect(() => installCommand(machine({ ...mac, execPath }))).toThrow('Move Muster to Applications')
  }
})

test('Windows gets a batch file that the uninstaller knows, whatever the folder is called', () => {
  const scriptFor = (folder: string) => {
    const user = machine({
      platform: 'win32',
      localAppData: 'C:\\Local',
      path: 'C:\\Windows;c:\\local\\microsoft\\windowsapps\\',
      execPath: `${folder}\\Muster.exe`,
      copy: { root: `${folder}\\resources\\app`, isPackaged: true },
    })
    expect(installCommand(user)).toMatch(/windowsapps\\muster\.cmd\.$/)
    return Object.values(user.files)[0]?.text.split('\r\n') ?? []
  }
  const lines = scriptFor('C:\\100%')
  expect(lines).toContain('"C:\\100%%\\Muster.exe" "C:\\100%%\\resources\\app\\out\\main\\cli.js" %*')
  expect(readFileSync('resources/installer.nsh', 'utf8')).toContain(`== "${lines[1]}$\\r$\\n"`)
  expect(lines).not.toContain('chcp 65001 >nul')
  expect(scriptFor('C:\\Zoë')).toContain('chcp 65001 >nul')
})
