import { readFile, readdir, readlink } from 'node:fs/promises'
import { z } from 'zod'
import { KiB } from '@shared/limits'
import type { RunTool } from './system'
import { parseStat } from './system-linux'
import { queryPowerShell } from './system-windows'

export interface Usage {
  /** Processor time since it started. */
  cpuMs: number
  memoryBytes: number
}

/** What processes cost and listen on. A process that has gone is left out. */
export interface Meter {
  usage(pids: number[]): Promise<Map<number, Usage>>
  ports(pids: number[]): Promise<[pid: number, port: number][]>
}

const MS_PER_TICK = 10
const LISTENING = '0A'

function linuxMeter(): Meter {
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

function macosMeter(runTool: RunTool): Meter {
  return {
    async usage(pids) {
      const listing = await runTool('/bin/ps', ['-o', 'pid=,rss=,time=', '-p', pids.join()])
      const rows = listing.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+):([\d.]+)/gm)
      return new Map(
        Array.from(rows, ([, pid, rss, minutes, seconds]) => [
          Number(pid),
          { cpuMs: (Number(minutes) * 60 + Number(seconds)) * 1000, memoryBytes: Number(rss) * KiB },
        ]),
      )
    },
    async ports(pids) {
      const listing = await runTool('/usr/sbin/lsof', [
        '-nP',
        '-a',
        '-iTCP',
        '-sTCP:LISTEN',
        '-Fpn',
        '-p',
        pids.join(),
      ])
      return listing
        .split(/^p/m)
        .flatMap((block) =>
          Array.from(block.matchAll(/^n.*:(\d+)$/gm), ([, port]): [number, number] => [
            parseInt(block),
            Number(port),
          ]),
        )
    },
  }
}

function windowsMeter(runTool: RunTool): Meter {
  const TICKS_PER_MS = 10_000
  const usageRows = z.array(
    z.object({
      ProcessId: z.number(),
      WorkingSetSize: z.number(),
      KernelModeTime: z.number(),
      UserModeTime: z.number(),
    }),
  )
  const portRows = z.array(z.object({ OwningProcess: z.number(), LocalPort: z.number() }))
  return {
    async usage(pids) {
      const rows = usageRows.parse(
        await queryPowerShell(
          runTool,
          'Get-CimInstance Win32_Process | Select-Object ProcessId,WorkingSetSize,KernelModeTime,UserModeTime',
        ),
      )
      const own = rows.filter(({ ProcessId }) => pids.includes(ProcessId))
      return new Map(
        own.map((row) => [
          row.ProcessId,
          { cpuMs: (row.KernelModeTime + row.UserModeTime) / TICKS_PER_MS, memoryBytes: row.WorkingSetSize },
        ]),
      )
    },
    async ports(pids) {
      const rows = portRows.parse(
        await queryPowerShell(
          runTool,
          'Get-NetTCPConnection -State Listen -ErrorAction SilentlyContinue | Select-Object OwningProcess,LocalPort',
        ),
      )
      return rows
        .filter(({ OwningProcess }) => pids.includes(OwningProcess))
        .map((row) => [row.OwningProcess, row.LocalPort])
    },
  }
}

export function createMeter(platform: NodeJS.Platform, runTool: RunTool): Meter {
  if (platform === 'win32') return windowsMeter(runTool)
  return platform === 'darwin' ? macosMeter(runTool) : linuxMeter()
}
