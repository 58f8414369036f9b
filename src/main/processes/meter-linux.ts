import { readFile, readdir, readlink } from 'node:fs/promises'
import { KiB } from '@shared/limits'
import type { Meter, Usage } from './meter'
import { parseStat } from './system-linux'

const MS_PER_TICK = 10
const LISTENING = '0A'

export function linuxMeter(): Meter {
  const read = (path: string): Promise<string> => readFile(`/proc/${path}`, 'utf8').catch(() => '')

  async function usageOf(pid: number): Promise<[number, Usage][]> {
    const [stat, memory] = await Promise.all([read(`${pid}/stat`), read(`${pid}/smaps_rollup`)])
    const { fields } = parseStat(stat)
    // PSS splits shared pages among their users, so the sum over a tree is true.
    const memoryBytes = Number(/^Pss:\s+(\d+)/m.exec(memory)?.[1] ?? 0) * KiB
    return stat
      ? [[pid, { cpuMs: (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK, memoryBytes }]]
      : []
  }

  async function socketsOf(pid: number): Promise<string[]> {
    const fds = await readdir(`/proc/${pid}/fd`).catch(() => [])
    return Promise.all(fds.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')))
  }

  return {
    usage: async (pids) => new Map((await Promise.all(pids.map(usageOf))).flat()),
    async ports(pids) {
      const rows = (await Promise.all([read('net/tcp'), read('net/tcp6')]))
        .join('\n')
        .split('\n')
        .map((row) => row.trim().split(/\s+/))
      const listening = new Map(
        rows
          .filter((row) => row[3] === LISTENING)
          .map((row) => [`socket:[${row[9]}]`, parseInt(row[1]?.split(':')[1] ?? '', 16)]),
      )
      const found = pids.map(async (pid) =>
        (await socketsOf(pid))
          .flatMap((socket) => listening.get(socket) ?? [])
          .map((port): [number, number] => [pid, port]),
      )
      return (await Promise.all(found)).flat()
    },
  }
}
