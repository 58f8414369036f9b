import { z } from 'zod'
import type { ProcessInfo, ProcessSystem, RunTool } from './system'

const rowsSchema = z.array(
  z.object({
    ProcessId: z.number(),
    ParentProcessId: z.number(),
    Name: z.string(),
    CommandLine: z.string().nullable(),
    Start: z.number().nullable(),
  }),
)
const START = "@{n='Start';e={([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()}}"

/** Runs a PowerShell pipeline and returns its rows. */
export async function queryPowerShell(runTool: RunTool, pipeline: string): Promise<unknown> {
  const script = `[Console]::OutputEncoding=[Text.Encoding]::UTF8; ConvertTo-Json -Compress -InputObject @(${pipeline})`
  return JSON.parse(
    (await runTool('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script])).trim(),
  )
}

export function windowsSystem(runTool: RunTool): ProcessSystem {
  async function read(filter = ''): Promise<ProcessInfo[]> {
    const query = `Get-CimInstance Win32_Process ${filter} | Select-Object ProcessId,ParentProcessId,Name,CommandLine,${START}`
    return rowsSchema.parse(await queryPowerShell(runTool, query)).map((row) => ({
      pid: row.ProcessId,
      ppid: row.ParentProcessId,
      start: row.Start ?? 0,
      name: row.Name.replace(/\.exe$/i, ''),
      argv: () =>
        Array.from(row.CommandLine?.match(/"[^"]*"|\S+/g) ?? [], (word) => word.replace(/^"|"$/g, '')),
      // Windows does not show another process's environment, so a tree is found only by ancestry and by
      // descendants seen earlier.
      marker: () => undefined,
    }))
  }

  return {
    platform: 'win32',
    bootId: '',
    glanceIntervalMs: 15_000,
    list: () => read(),
    glance: () => read(),
    find: async (pid) => (await read(`-Filter 'ProcessId=${pid}'`))[0],
    async signal(pid, signal) {
      // No /T: it would follow stale parent ids and ignore the spare list.
      await runTool('taskkill.exe', ['/PID', String(pid), ...(signal === 'SIGKILL' ? ['/F'] : [])])
    },
  }
}
