import { spawnSync } from 'node:child_process'
import { closeSync, openSync, rmSync, writeSync } from 'node:fs'
import type { EngineClient } from '@shared/client'

export function mountSmallDisk(folder: string): boolean {
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=96m', 'tmpfs', folder]).status === 0
  if (!isMounted) console.log('Skipped the full disk: only root can mount a small one.')
  return isMounted
}

export const unmount = (folder: string) => spawnSync('umount', ['--lazy', folder])

/** Fills a small disk with `file`, and gives the way to make room again. */
export async function fillDisk(file: string, client: EngineClient): Promise<() => void> {
  const ballast = openSync(file, 'w')
  try {
    for (const block = Buffer.alloc(2 ** 20); ;) writeSync(ballast, block)
  } catch {
    closeSync(ballast)
  }
  // The database has room of its own, which is used up too.
  const pad = (size: number, round: number) =>
    client.call('client.save', { key: 'padding', value: String(round % 10).repeat(size) }).then(
      () => true,
      () => false,
    )
  for (const size of [1_000_000, 10_000, 1])
    for (let round = 0; round < 200 && (await pad(size, round)); round++);
  return () => rmSync(file)
}
