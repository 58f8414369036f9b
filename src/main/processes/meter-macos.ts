import { KiB } from '@shared/limits'
import type { Meter } from './meter'
import type { RunTool } from './system'

export function macosMeter(runTool: RunTool): Meter {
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
