import { z } from 'zod'
import type { Meter } from './meter'
import type { RunTool } from './system'
import { queryPowerShell } from './system-windows'

export function windowsMeter(runTool: RunTool): Meter {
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
