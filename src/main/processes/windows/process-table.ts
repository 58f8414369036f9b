import { KiB } from '@shared/limits'
import type { Usage } from '../meter'
import { ACCESS, textAt, windows, withProcess } from './api'

export interface Row extends Usage {
  pid: number
  ppid: number
  start: number
  executable: string
}

const SYSTEM_PROCESS_INFORMATION = 5
const PROCESS_BASIC_INFORMATION = 0
const PARAMETERS_AT = 0x20n
const COMMAND_LINE_AT = 0x70n
const INFO_LENGTH_MISMATCH = 0xc0000004
const AT = {
  next: 0,
  threads: 4,
  created: 32,
  user: 40,
  kernel: 48,
  name: 56,
  pid: 80,
  ppid: 88,
  memory: 144,
}
const TICKS_PER_MS = 10_000n
const MS_FROM_1601_TO_1970 = 11_644_473_600_000

let table = Buffer.alloc(0)

function fillTable(): void {
  const needed = Buffer.alloc(4)
  for (;;) {
    const status = windows().NtQuerySystemInformation(SYSTEM_PROCESS_INFORMATION, table, table.length, needed)
    if (status === 0) return
    if (status !== INFO_LENGTH_MISMATCH)
      throw new Error(`Windows did not list its processes (status 0x${status.toString(16)}).`)
    table = Buffer.alloc(Math.max(needed.readUInt32LE(), table.length) + 256 * KiB)
  }
}

/** Every live process, from one call. */
export function readProcessTable(): Row[] {
  fillTable()
  const rows: Row[] = []
  for (let at = 0, next = -1; next !== 0; at += next) {
    const msAt = (field: number): number => Number(table.readBigUInt64LE(at + field) / TICKS_PER_MS)
    next = table.readUInt32LE(at + AT.next)
    // One that has ended stays in the table while somebody holds a handle to it.
    if (table.readUInt32LE(at + AT.threads) === 0) continue
    rows.push({
      pid: table.readUInt32LE(at + AT.pid),
      ppid: table.readUInt32LE(at + AT.ppid),
      start: msAt(AT.created) - MS_FROM_1601_TO_1970,
      executable: textAt(table, at + AT.name),
      cpuMs: msAt(AT.user) + msAt(AT.kernel),
      memoryBytes: Number(table.readBigUInt64LE(at + AT.memory)),
    })
  }
  return rows
}

/** It lies in the process's own memory, at the end of a chain of three pointers. */
export function commandLineOf(pid: number): string | undefined {
  return withProcess(pid, ACCESS.query | ACCESS.read, (handle) => {
    // What cannot be read stays zero, and so does all that follows from it.
    const read = (address: bigint, size: number): Buffer => {
      const bytes = Buffer.alloc(size)
      windows().ReadProcessMemory(handle, address, bytes, size, null)
      return bytes
    }
    const basics = Buffer.alloc(48)
    windows().NtQueryInformationProcess(handle, PROCESS_BASIC_INFORMATION, basics, basics.length, null)
    const parameters = read(basics.readBigUInt64LE(8) + PARAMETERS_AT, 8).readBigUInt64LE()
    const text = read(parameters + COMMAND_LINE_AT, 16)
    return (
      read(text.readBigUInt64LE(8), text.readUInt16LE()).toString('utf16le').replace(/\0+$/, '') || undefined
    )
  })
}
