// What is running, as the system tells it to a test.
import { execFileSync, spawnSync } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import * as fs from 'node:fs'
import { commandLineOf, readProcessTable } from '../../src/main/processes/windows/process-table'

interface Place {
  root: string
  home: string
  started: ChildProcess[]
}

export function readProc(pid: number | string, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export function isAlive(pid: number): boolean {
  if (process.platform === 'linux') return /\) [^ZX]/.test(readProc(pid, 'stat'))
  if (process.platform === 'darwin')
    return /^[^Z]/.test(
      spawnSync('/bin/ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim(),
    )
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

function onLinux({ root, home }: Place) {
  const isInside = (pid: number) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(root)
    } catch {
      return false
    }
  }
  return fs
    .readdirSync('/proc')
    .map(Number)
    .filter(
      (pid) => pid && isAlive(pid) && (readProc(pid, 'environ').includes(`HOME=${home}\0`) || isInside(pid)),
    )
    .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() }))
}

function onMacos({ root, home }: Place) {
  const ps = (...flags: string[]) =>
    Array.from(
      execFileSync('/bin/ps', ['-axww', ...flags, '-o', 'pid=,stat=,command='], {
        encoding: 'utf8',
        maxBuffer: Infinity,
      }).matchAll(/^ *(\d+) +[^Z\s]\S* +(.*)$/gm),
      ([, pid, command = '']) => ({ pid: Number(pid), command }),
    )
  // The system's own programs show no environment, and are known by their folder.
  const folders = spawnSync('/usr/sbin/lsof', ['-d', 'cwd', '-Fpn'], { encoding: 'utf8' }).stdout.split(/^p/m)
  const own = new Set([
    ...folders.filter((block) => block.includes(`\nn${root}`)).map((block) => parseInt(block)),
    ...ps('-E').flatMap(({ pid, command }) => (`${command} `.includes(` HOME=${home} `) ? pid : [])),
  ])
  return ps().filter(({ pid }) => own.has(pid))
}

/** Windows shows neither environment nor folder, so these are the ones that it started or that name its files, and their children. */
function onWindows({ root, started }: Place) {
  const rows = readProcessTable().map((row) => ({
    ...row,
    command: commandLineOf(row.pid) ?? row.executable,
  }))
  const live = started.filter((child) => child.exitCode === null && child.signalCode === null)
  const own = new Set(
    rows.filter(({ pid, command }) => command.includes(root) || live.some((child) => child.pid === pid)),
  )
  for (const parent of own)
    for (const row of rows) if (row.ppid === parent.pid && row.start >= parent.start) own.add(row)
  return Array.from(own, ({ pid, command }) => ({ pid, command }))
}

/** Every live process that belongs to a world, by its home or its folder. */
export const processesOf = { darwin: onMacos, win32: onWindows }[process.platform as string] ?? onLinux
