import type { Meter } from '../meter'
import { windows } from './api'
import { readProcessTable } from './process-table'

const LISTENERS_WITH_OWNER = 3
const INSUFFICIENT_BUFFER = 122
/** The rows of IPv4 and of IPv6. */
const TABLES = [
  { family: 2, rowBytes: 24, portAt: 8, pidAt: 20 },
  { family: 23, rowBytes: 56, portAt: 20, pidAt: 52 },
]

function listeners({ family, rowBytes, portAt, pidAt }: (typeof TABLES)[number]): [number, number][] {
  const size = Buffer.alloc(4)
  for (;;) {
    const table = Buffer.alloc(size.readUInt32LE())
    const status = windows().GetExtendedTcpTable(table, size, 0, family, LISTENERS_WITH_OWNER, 0)
    if (status === INSUFFICIENT_BUFFER) continue
    // A machine may have IPv6 switched off.
    return Array.from({ length: status === 0 ? table.readUInt32LE() : 0 }, (_, index) => {
      const row = 4 + index * rowBytes
      return [table.readUInt32LE(row + pidAt), table.readUInt16BE(row + portAt)]
    })
  }
}

export const windowsMeter = (): Meter => ({
  usage: async (pids) =>
    new Map(
      readProcessTable()
        .filter(({ pid }) => pids.includes(pid))
        .map(({ pid, cpuMs, memoryBytes }) => [pid, { cpuMs, memoryBytes }]),
    ),
  ports: async (pids) => TABLES.flatMap(listeners).filter(([pid]) => pids.includes(pid)),
})
