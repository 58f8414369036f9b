import { posix } from 'node:path'
import { MARKER_VARIABLE, sendPosixSignal } from './system'
import type { ProcessInfo, ProcessSystem, RunTool } from './system'

const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w{3} \w{3} +\d+ [\d:]{8} \d{4})\s+(.*)$/
const MARKER = new RegExp(` ${MARKER_VARIABLE}=(\\S+)`)

function byPid(listing: string): Map<number, string> {
  return new Map([...listing.matchAll(/^\s*(\d+) (.*)$/gm)].map(([, pid, rest = '']) => [Number(pid), rest]))
}

export function macosSystem(runTool: RunTool, signal = sendPosixSignal): ProcessSystem {
  async function read(selection: string[]): Promise<ProcessInfo[]> {
    const ps = (...args: string[]): Promise<string> => runTool('/bin/ps', ['-ww', ...selection, ...args])
    const [table, commands, withEnvironments] = await Promise.all([
      ps('-o', 'pid=,ppid=,pgid=,tpgid=,stat=,lstart=,comm='),
      ps('-o', 'pid=,command=').then(byPid),
      ps('-E', '-o', 'pid=,command=').then(byPid),
    ])
    return table.split('\n').flatMap((line) => {
      const [, pid, ppid, group, foregroundGroup, state, start, executable = ''] = ROW.exec(line) ?? []
      if (!state || state.startsWith('Z')) return []
      const command = commands.get(Number(pid)) ?? ''
      // The environment follows the arguments, which may merely mention a marker.
      const marker = MARKER.exec(withEnvironments.get(Number(pid))?.slice(command.length) ?? '')?.[1]
      return {
        pid: Number(pid),
        ppid: Number(ppid),
        group: Number(group),
        foregroundGroup: Number(foregroundGroup),
        start: Date.parse(`${start} UTC`),
        name: posix.basename(executable),
        argv: () => command.split(' '),
        marker: () => marker,
      }
    })
  }

  async function list(): Promise<ProcessInfo[]> {
    const processes = await read(['-ax'])
    if (processes.length === 0) throw new Error('ps listed no processes.')
    return processes
  }

  return {
    platform: 'darwin',
    bootId: '',
    glanceIntervalMs: 5000,
    list,
    glance: list,
    find: async (pid) => (await read(['-p', String(pid)]))[0],
    signal,
  }
}
