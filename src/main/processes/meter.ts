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
