import { readFileSync, readdirSync } from 'node:fs'
import { markersIn, parseCgroup } from './cgroup-paths'
import { cgroupEnclosures } from './cgroups'
import { MARKER_VARIABLE, keyOf, sendPosixSignal } from './system'
import type { ProcessInfo, ProcessSystem } from './system'

/** On ARM the size of a page depends on the kernel. */
const MOST_PAGE_BYTES = process.arch === 'x64' ? 4096 : 65_536
const MARKER = new RegExp(`(?:^|\\0)${MARKER_VARIABLE}=([^\\0]*)`)

/** A file under /proc, or nothing once its process has gone. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch {
    return ''
  }
}

/** Splits /proc/PID/stat. The name may itself hold spaces and brackets; `fields` starts at the state. */
export function parseStat(stat: string): { name: string; fields: string[] } {
  const nameEnd = stat.lastIndexOf(')')
  return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), fields: stat.slice(nameEnd + 2).split(' ') }
}

const enclosuresOf = (pid: number): string[] => markersIn(parseCgroup(readProc(`${pid}/cgroup`)))

const listPids = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger)

export function linuxSystem(): ProcessSystem {
  let known = new Map<number, ProcessInfo>()
  // A tree that holds this process holds all that it starts, and so singles out none of them.
  const around = enclosuresOf(process.pid)

  function read(pid: number): ProcessInfo | undefined {
    const stat = readProc(`${pid}/stat`)
    const { name, fields } = parseStat(stat)
    const hasEnded = fields[0] === 'X' || (fields[0] === 'Z' && Number(fields[17]) <= 1)
    if (!stat || hasEnded) return undefined
    let marker: string | undefined
    let isMarkerRead = false
    let enclosures: string[] | undefined
    const info: ProcessInfo = {
      pid,
      name,
      ppid: Number(fields[1]),
      group: Number(fields[2]),
      session: Number(fields[3]),
      foregroundGroup: Number(fields[5]),
      start: Number(fields[19]),
      mostBytes: Number(fields[21]) * MOST_PAGE_BYTES,
      argv: () => readProc(`${pid}/cmdline`).replace(/\0+$/, '').split('\0'),
      marker() {
        if (isMarkerRead) return marker
        const environment = readProc(`${pid}/environ`)
        marker = MARKER.exec(environment)?.[1]
        // A process in the middle of exec shows an empty environment, so that is not remembered.
        isMarkerRead = environment !== ''
        return marker
      },
      enclosedBy: () => (enclosures ??= enclosuresOf(pid).filter((tree) => !around.includes(tree))),
    }
    const before = known.get(pid)
    const isSameProgram = before && keyOf(before) === keyOf(info) && before.name === name
    const { ppid, group, session, foregroundGroup, mostBytes } = info
    return isSameProgram ? Object.assign(before, { ppid, group, session, foregroundGroup, mostBytes }) : info
  }

  function remember(processes: (ProcessInfo | undefined)[]): ProcessInfo[] {
    const live = processes.filter((info) => info !== undefined)
    known = new Map(live.map((info) => [info.pid, info]))
    return live
  }

  return {
    platform: 'linux',
    bootId: readProc('sys/kernel/random/boot_id').trim(),
    glanceIntervalMs: 500,
    list: async () => remember(listPids().map(read)),
    async glance(watched) {
      const pids = listPids()
      const added = new Map(pids.filter((pid) => !known.has(pid)).map((pid) => [pid, read(pid)]))
      // A new process's parent is read again, in case its pid has been reused since it was cached.
      const stale = new Set([...watched, ...Array.from(added.values(), (info) => info?.ppid)])
      return remember(
        pids.map((pid) => (added.has(pid) ? added.get(pid) : stale.has(pid) ? read(pid) : known.get(pid))),
      )
    },
    // The number of threads, and the newest one's id. Some containers report zeros.
    generation: () => /\/\d+ [1-9]\d*/.exec(readProc('loadavg'))?.[0],
    find: async (pid) => read(pid),
    signal: sendPosixSignal,
    enclosures: cgroupEnclosures({ find: read, moved: (pid) => known.delete(pid) }),
  }
}
