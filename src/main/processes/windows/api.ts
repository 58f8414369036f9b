// The calls into Windows. Records are read at their 64-bit offsets, which x64 and arm64 share.
import { createRequire } from 'node:module'
import type * as Koffi from 'koffi'

/** Zero where a call has failed. */
export type Handle = number

export interface WindowsApi {
  /** Where a buffer lies, for records that point into themselves. */
  addressOf(buffer: Buffer): bigint
  CloseHandle(handle: Handle): number
  OpenProcess(access: number, inherits: number, pid: number): Handle
  TerminateProcess(process: Handle, exitCode: number): number
  ReadProcessMemory(process: Handle, address: bigint, bytes: Buffer, size: number, read: null): number
  GetProcessHandleCount(process: Handle, count: Buffer): number
  CreateJobObjectW(security: null, name: string): Handle
  IsProcessInJob(process: Handle, job: Handle, answer: Buffer): number
  AssignProcessToJobObject(job: Handle, process: Handle): number
  QueryInformationJobObject(job: Handle, kind: number, record: Buffer, size: number, used: null): number
  SetInformationJobObject(job: Handle, kind: number, record: Buffer, size: number): number
  NtQuerySystemInformation(kind: number, records: Buffer, size: number, needed: Buffer): number
  NtQueryInformationProcess(process: Handle, kind: number, record: Buffer, size: number, used: null): number
  GetExtendedTcpTable(
    table: Buffer,
    size: Buffer,
    sorts: number,
    family: number,
    kind: number,
    zero: 0,
  ): number
  RegGetValueW(
    root: Handle,
    key: string,
    name: string,
    kinds: number,
    kind: null,
    value: Buffer,
    size: Buffer,
  ): number
  FindWindowExW(parent: Handle, after: Handle, className: null, title: null): Handle
  GetWindowThreadProcessId(window: Handle, pid: Buffer): number
  PostMessageW(window: Handle, message: number, first: number, second: number): number
}

const DECLARATIONS = {
  'kernel32.dll': [
    'int CloseHandle(intptr)',
    'intptr OpenProcess(uint32, int, uint32)',
    'int TerminateProcess(intptr, uint32)',
    'int ReadProcessMemory(intptr, uint64, void *, size_t, void *)',
    'int GetProcessHandleCount(intptr, void *)',
    'intptr CreateJobObjectW(void *, str16)',
    'int IsProcessInJob(intptr, intptr, void *)',
    'int AssignProcessToJobObject(intptr, intptr)',
    'int QueryInformationJobObject(intptr, int, void *, uint32, void *)',
    'int SetInformationJobObject(intptr, int, void *, uint32)',
  ],
  'ntdll.dll': [
    'uint32 NtQuerySystemInformation(int, void *, uint32, void *)',
    'uint32 NtQueryInformationProcess(intptr, int, void *, uint32, void *)',
  ],
  'iphlpapi.dll': ['uint32 GetExtendedTcpTable(void *, void *, int, uint32, int, uint32)'],
  'advapi32.dll': ['int RegGetValueW(intptr, str16, str16, uint32, void *, void *, void *)'],
  'user32.dll': [
    'intptr FindWindowExW(intptr, intptr, void *, void *)',
    'uint32 GetWindowThreadProcessId(intptr, void *)',
    'int PostMessageW(intptr, uint32, uintptr, intptr)',
  ],
}

/**
 * Each gets six arguments more than it takes, which Windows ignores. Wine reads six for any call into its
 * kernel, which would be past the end of koffi's stack.
 */
function bind(library: Koffi.LibraryHandle, declaration: string): [string, (...args: unknown[]) => unknown] {
  const call = library.func(declaration.replace(/\)$/, ', int, int, int, int, int, int)'))
  return [call.info.name, (...args) => call(...args, 0, 0, 0, 0, 0, 0) as unknown]
}

function load(): WindowsApi {
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi
  const functions = Object.entries(DECLARATIONS).flatMap(([name, declarations]) => {
    const library = koffi.load(name)
    return declarations.map((declaration) => bind(library, declaration))
  })
  return { ...Object.fromEntries(functions), addressOf: koffi.address } as WindowsApi
}

let loaded: WindowsApi | undefined
export const windows = (): WindowsApi => (loaded ??= load())

export const ACCESS = { terminate: 0x1, read: 0x10, setQuota: 0x100, query: 0x400 }

/** Nothing if the process has gone, or is not the user's to open. */
export function withProcess<Value>(
  pid: number,
  access: number,
  work: (process: Handle) => Value,
): Value | undefined {
  const handle = windows().OpenProcess(access, 0, pid)
  if (!handle) return undefined
  try {
    return work(handle)
  } finally {
    windows().CloseHandle(handle)
  }
}

/** The text of the UNICODE_STRING at `offset`, whose characters are in the same buffer. */
export function textAt(buffer: Buffer, offset: number): string {
  const length = buffer.readUInt16LE(offset)
  const start = Number(buffer.readBigUInt64LE(offset + 8) - windows().addressOf(buffer))
  return length > 0 ? buffer.toString('utf16le', start, start + length) : ''
}
