import type { ProcessInfo, ProcessSystem } from '../system'
import { ACCESS, windows, withProcess } from './api'
import { splitCommandLine } from './command-line'
import { Jobs } from './jobs'
import { commandLineOf, readProcessTable } from './process-table'

const WM_CLOSE = 0x10
/** A window that closes while they are walked could send the walk in circles. */
const MOST_WINDOWS = 10_000

/** The only polite request that Windows has for any process. One without a window does not hear it. */
function closeWindowsOf(pid: number): void {
  const api = windows()
  const owner = Buffer.alloc(4)
  const own = []
  for (let window = 0, count = 0; count < MOST_WINDOWS; count++) {
    window = api.FindWindowExW(0, window, null, null)
    if (!window) break
    if (api.GetWindowThreadProcessId(window, owner) && owner.readUInt32LE() === pid) own.push(window)
  }
  for (const window of own) api.PostMessageW(window, WM_CLOSE, 0, 0)
}

export function windowsSystem(): ProcessSystem {
  const jobs = new Jobs()

  async function list(): Promise<ProcessInfo[]> {
    // A console's host is the system's, and ends by itself a moment after its last program.
    const rows = readProcessTable().filter(({ executable }) => !/^conhost\.exe$/i.test(executable))
    const markers = jobs.markers()
    return rows.map(({ pid, ppid, start, executable }) => ({
      pid,
      ppid,
      start,
      name: executable.replace(/\.exe$/i, ''),
      argv: () => splitCommandLine(commandLineOf(pid) ?? `"${executable}"`),
      marker: () => markers.get(pid),
      enclosedBy: () => [markers.get(pid) ?? []].flat(),
    }))
  }

  return {
    platform: 'win32',
    bootId: '',
    glanceIntervalMs: 2000,
    enclosures: jobs,
    list,
    glance: list,
    find: async (pid) => (await list()).find((info) => info.pid === pid),
    async signal(pid, signal) {
      if (signal !== 'SIGKILL') return closeWindowsOf(pid)
      withProcess(pid, ACCESS.terminate, (handle) => windows().TerminateProcess(handle, 1))
    },
  }
}
