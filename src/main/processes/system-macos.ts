import { posix } from 'node:path'
import { darwinKernel } from './darwin-kernel'
import type { DarwinKernel } from './darwin-kernel'
import { NAME_BYTES } from './darwin-records'
import type { Row } from './darwin-records'
import { MARKER_VARIABLE, keyOf, sendPosixSignal } from './system'
import type { ProcessInfo, ProcessSystem } from './system'

const MARKER_PREFIX = `${MARKER_VARIABLE}=`

export function macosSystem(load: () => DarwinKernel = darwinKernel): ProcessSystem {
  let loaded: DarwinKernel | undefined
  const kernel = (): DarwinKernel => (loaded ??= load())
  let known = new Map<number, ProcessInfo>()
  let watched = new Set<number>()
  let watchedInput: number | undefined

  function fullName({ pid, name }: Row): string {
    const executable = Buffer.byteLength(name) < NAME_BYTES ? '' : kernel().invocation(pid)?.executable
    return executable ? posix.basename(executable) : name
  }

  function describe(row: Row): ProcessInfo {
    const { pid } = row
    const earlier = known.get(pid)
    const before = earlier?.start === row.start ? earlier : undefined
    // Kept from the first sight: an orphan that starts a program is put down as launchd's own.
    const { serial, parentSerial } = (before?.serial === undefined ? kernel().serials(pid) : before) ?? {}
    let marker: { value: string | undefined } | undefined
    return {
      ...row,
      serial,
      parentSerial,
      name: fullName(row),
      // getsid takes 0 for the caller, while in the table it is the kernel.
      session: pid === 0 ? undefined : kernel().session(pid),
      argv: () => kernel().invocation(pid)?.argv ?? [row.name],
      marker() {
        marker ??= { value: markerOf(row) }
        return marker.value
      },
    }
  }

  /** By process and program. An environment is costly to read, and stays as it was at the program's start. */
  const markers = new Map<string, { name: string; value: string | undefined }>()

  function markerOf(row: Row): string | undefined {
    const before = markers.get(keyOf(row))
    if (before?.name === row.name) return before.value
    const environment = kernel().invocation(row.pid)?.environment
    const shown = environment?.find((entry) => entry.startsWith(MARKER_PREFIX))?.slice(MARKER_PREFIX.length)
    // It may since have started a program whose environment is hidden.
    const value = shown ?? before?.value
    if (environment) markers.set(keyOf(row), { name: row.name, value })
    return value
  }

  async function list(): Promise<ProcessInfo[]> {
    const processes = kernel().rows().map(describe)
    known = new Map(processes.map((info) => [info.pid, info]))
    if (known.get(process.pid) === undefined) throw new Error('The process table lacks this very process.')
    const live = new Set(processes.map(keyOf))
    for (const key of markers.keys()) if (!live.has(key)) markers.delete(key)
    return processes
  }

  function bootId(): string {
    try {
      return kernel().bootId()
    } catch {
      // The engine still starts. Its listings fail in the same way, and say why.
      return ''
    }
  }

  return {
    platform: 'darwin',
    bootId: bootId(),
    glanceIntervalMs: 500,
    list,
    glance: list,
    find: async (pid) =>
      kernel()
        .rows(pid)
        .map(describe)
        .find((info) => info.pid === pid),
    signal: sendPosixSignal,
    waitForFork(pids, input, ms) {
      if (input !== undefined && input !== watchedInput) kernel().watchInput(input)
      watchedInput = input
      const added = pids.filter((pid) => !watched.has(pid))
      for (const pid of added) kernel().watchProcess(pid)
      watched = new Set(pids)
      // One that was not watched until now may have forked already.
      return added.length > 0 || kernel().wait(ms)
    },
  }
}
