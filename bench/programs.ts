import type { World } from '../e2e/support/world'

export const logLine = (number: number) =>
  `\x1b[90m2026-01-01T00:00:00.${String(number % 1000).padStart(3, '0')}Z\x1b[0m \x1b[1;${31 + (number % 6)}mINFO\x1b[0m request ${number} to \x1b[36m/api/items/${number % 977}\x1b[0m took ${number % 89} ms`

/** A coloured log of this many lines. */
export const writeLog = (world: World, lines: number) =>
  world.write(
    `home/log-${lines}`,
    Array.from({ length: lines }, (_, number) => `${logLine(number)}\n`).join(''),
  )

/** 50 MB. */
export const LONG_LOG_LINES = 500_000
export const flood = (log: string) => `while :; do cat ${log}; done`

/** Redraws a full screen ten times a second, and starts no process to do so. */
export const TUI = `printf '\\033[?1049h'; for ((n = 0; ; n++)); do frame=$'\\033[H'
  for row in {1..30}; do frame+=$'\\033[3'$((row % 7 + 1))"mRow $row of frame $n: reading, editing and testing the files of this task"$'\\033[0m\\033[K\\r\\n'; done
  printf %s "$frame"; read -rt 0.1; done`
