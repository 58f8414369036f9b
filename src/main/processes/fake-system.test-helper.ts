import type { Clock } from './ladder'
import type { ProcessInfo, ProcessSystem, StopSignal } from './system'
import type { TreeRecord } from './tree'

export interface FakeProcess extends Partial<Omit<ProcessInfo, 'argv' | 'marker'>> {
  pid: number
  argv?: string[]
  marker?: string
  ignores?: StopSignal[]
}

function toInfo({ argv, marker, ...fake }: FakeProcess): ProcessInfo {
  return {
    ppid: 1,
    start: 100,
    name: 'tool',
    ...fake,
    argv: () => argv ?? [fake.name ?? 'tool'],
    marker: () => marker,
  }
}

export const treeAt = (pid: number): TreeRecord => ({
  marker: 'ours',
  reach: 'everything',
  root: { pid, start: 100 },
  noted: [],
  foreground: [],
})

/** A machine whose processes and time are made up, for faults and platforms that cannot be produced. */
export class FakeSystem implements ProcessSystem, Clock {
  bootId = ''
  glanceIntervalMs = 0
  time = 0
  readonly signals: { pid: number; signal: StopSignal; at: number }[] = []

  constructor(
    public processes: FakeProcess[],
    public platform: NodeJS.Platform = 'linux',
  ) {}

  now = (): number => this.time
  sleep = async (ms: number): Promise<void> => {
    this.time += ms
  }
  list = async (): Promise<ProcessInfo[]> => this.processes.map(toInfo)
  glance = this.list
  find = async (pid: number): Promise<ProcessInfo | undefined> =>
    (await this.list()).find((info) => info.pid === pid)
  signal = async (pid: number, signal: StopSignal): Promise<void> => {
    this.signals.push({ pid, signal, at: this.time })
    this.processes = this.processes.filter((fake) => fake.pid !== pid || fake.ignores?.includes(signal))
  }
}
