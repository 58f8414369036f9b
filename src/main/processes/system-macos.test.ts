import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { DarwinKernel } from './darwin-kernel'
import { ROW_BYTES, parseInvocation, parseRows } from './darwin-records'
import { macosSystem } from './system-macos'

const word = fc.string({ unit: fc.constantFrom('a', ' ', '=', '\n', '字'), maxLength: 6 })
const filled = word.map((text) => `x${text}`)

test('arguments and environment come apart, whatever they hold and however they are padded', () => {
  fc.assert(
    fc.property(
      filled,
      fc.nat(7),
      fc.array(word),
      fc.array(filled),
      (executable, padding, args, environment) => {
        const argv = ['first', ...args, 'MUSTER_TREE=an argument']
        const text = [executable + '\0'.repeat(padding), ...argv, ...environment, ''].join('\0')
        const record = Buffer.concat([Buffer.from(Int32Array.of(argv.length).buffer), Buffer.from(text)])
        expect(parseInvocation(record)).toEqual({ executable, argv, environment })
      },
    ),
  )
})

test('a title that blanks the arguments leaves the environment readable', () => {
  expect(parseInvocation(Buffer.from('\x02\0\0\0/bin/node\0\0claude\0\0\0\0\0\0A=b\0'))).toEqual({
    executable: '/bin/node',
    argv: ['claude'],
    environment: ['A=b'],
  })
})

test('any bytes can be read as arguments, but a table of another layout is refused', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1, maxLength: ROW_BYTES - 1 }), (bytes) => {
      expect(parseInvocation(Buffer.from(bytes)).argv.join()).not.toContain('\0')
      expect(() => parseRows(Buffer.from(bytes))).toThrow('layout')
    }),
  )
})

test('a process keeps its marker and its first parent when it starts a protected program', async () => {
  const row = { pid: process.pid, ppid: 1, group: 1, foregroundGroup: 0, start: 5, name: 'node' }
  const shown = { environment: ['MUSTER_TREE=ours'], parentSerial: 7 }
  const kernel: Partial<DarwinKernel> = {
    rows: () => [{ ...row }],
    session: () => 1,
    serials: () => ({ serial: 9, parentSerial: shown.parentSerial }),
    invocation: () => ({ executable: '', argv: [], environment: shown.environment }),
  }
  const system = macosSystem(() => kernel as DarwinKernel)
  const look = async () => (await system.list()).flatMap((info) => [info.marker(), info.parentSerial])
  expect(await look()).toEqual(['ours', 7])

  row.name = 'sleep'
  Object.assign(shown, { environment: [], parentSerial: 1 })
  expect(await look()).toEqual(['ours', 7])
  // The same pid, but another process.
  row.start = 6
  expect(await look()).toEqual([undefined, 1])
})

test('calls that cannot be loaded, or that show nothing, fail a listing', async () => {
  const broken = macosSystem(() => {
    throw new Error('No binary')
  })
  await expect(broken.list()).rejects.toThrow('No binary')
  await expect(broken.find(1)).rejects.toThrow('No binary')
  const blind: Partial<DarwinKernel> = { rows: () => [] }
  await expect(macosSystem(() => blind as DarwinKernel).list()).rejects.toThrow('lacks')
})
