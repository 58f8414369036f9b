import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { scrub } from './environment'
import { bypassBatchFile } from './executable'
import { LineSplitter } from './lines'
import { windowsSystem } from './system-windows'

test('Windows: processes come from CIM, and only the last rung forces', async () => {
  const row = {
    ProcessId: 8,
    ParentProcessId: 4,
    Name: 'node.EXE',
    CommandLine: '"C:\\Program Files\\node.exe" a.js',
    Start: 5,
  }
  const runTool = vi.fn(async (_command: string, _args: string[]) => `\ufeff${JSON.stringify([row])}\r\n`)
  const system = windowsSystem(runTool)
  const [info] = await system.list()
  expect([info?.name, info?.ppid, info?.argv()]).toEqual(['node', 4, ['C:\\Program Files\\node.exe', 'a.js']])
  await system.signal(8, 'SIGTERM')
  await system.signal(8, 'SIGKILL')
  expect(runTool.mock.calls.slice(1)).toEqual([
    ['taskkill.exe', ['/PID', '8']],
    ['taskkill.exe', ['/PID', '8', '/F']],
  ])
})

test('Windows: a prompt never passes through cmd.exe', () => {
  const files = (content: string) => ({ read: () => content, exists: () => false })
  const shim = files(
    'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*',
  )
  expect(bypassBatchFile(['C:\\npm\\a.CMD', 'x & calc'], shim)).toEqual([
    'node.exe',
    'C:\\npm\\node_modules\\a\\cli.js',
    'x & calc',
  ])
  expect(bypassBatchFile(['C:\\npm\\a.cmd', 'x'], files('"%dp0%\\bin\\a.exe"   %*'))).toEqual([
    'C:\\npm\\bin\\a.exe',
    'x',
  ])
  expect(() => bypassBatchFile(['C:\\own.bat', 'x & calc'], files('@echo off'))).toThrow('batch file')
})

test('what npm and Electron added is taken away again', () => {
  const inherited = {
    npm_lifecycle_event: 'start',
    npm_config_prefix: '/usr',
    Path: 'C:\\app\\node_modules\\.bin;C:\\bin',
    XDG_CURRENT_DESKTOP: 'Unity',
    ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
    EDITOR: 'vi',
  }
  expect(scrub(inherited, [], 'win32')).toEqual({
    PATH: 'C:\\bin',
    XDG_CURRENT_DESKTOP: 'GNOME',
    EDITOR: 'vi',
  })
})

test('lines come out whole however the bytes are cut, and a long one costs only itself', () => {
  const line = fc
    .string({ unit: fc.constantFrom('a', '字', '🎉', '\u2028', '\r'), maxLength: 12 })
    .map((text) => `<${text}>`)
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, step) => {
      const got: string[] = []
      const splitter = new LineSplitter(
        20,
        (text) => got.push(text),
        () => got.push('too long'),
      )
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''))
      for (let at = 0; at < bytes.length; at += step) splitter.push(bytes.subarray(at, at + step))
      expect(got).toEqual(lines.map((text) => (Buffer.byteLength(text) > 20 ? 'too long' : text)))
    }),
  )
})
