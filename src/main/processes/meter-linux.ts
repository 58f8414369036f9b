import { readFile, readdir, readlink } from 'node:fs/promises'
import { KiB } from '@shared/limits'
import type { Meter, Usage } from './meter'
import { parseStat } from './system-linux'

const MS_PER_TICK = 10
const LISTENING = '0A'
/** The column of each table that has a socket's inode. */
const INODE_COLUMNS = { tcp: 9, tcp6: 9, udp: 9, udp6: 9, netlink: 9, unix: 6 }

export function linuxMeter(): Meter {
  let known = new Map<string, number | undefined>()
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
    const links = await Promise.all(fds.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')))
    return links.filter((link) => link.startsWith('socket:'))
  }

  /** Each socket that is in use, with its port if it listens for TCP. One that is only bound is in no table yet. */
  async function readSockets(): Promise<Map<string, number | undefined>> {
    const tables = Object.entries(INODE_COLUMNS).map(async ([table, column]) =>
      (await read(`net/${table}`)).split('\n').map((line): [string, number | undefined] => {
        const row = line.trim().split(/\s+/)
        const listens = table.startsWith('tcp') && row[3] === LISTENING
        return [`socket:[${row[column]}]`, listens ? parseInt(row[1]?.split(':')[1] ?? '', 16) : undefined]
      }),
    )
    return new Map((await Promise.all(tables)).flat())
  }

  return {
    usage: async (pids) => new Map((await Promise.all(pids.map(usageOf))).flat()),
    async ports(pids) {
      const sockets = await Promise.all(pids.map(async (pid) => ({ pid, own: await socketsOf(pid) })))
      // The kernel takes milliseconds over its tables, and a socket that is in one stays what it is.
      if (sockets.some(({ own }) => own.some((socket) => !known.has(socket)))) known = await readSockets()
      return sockets.flatMap(({ pid, own }) =>
        own.flatMap((socket) => known.get(socket) ?? []).map((port): [number, number] => [pid, port]),
      )
    },
  }
}
