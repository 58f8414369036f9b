import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import which from 'which'

export const NO_STAND_IN =
  process.platform !== 'linux'
    ? 'The stand-in for macOS needs Linux.'
    : which.sync('cc', { nothrow: true })
      ? undefined
      : 'The stand-in for macOS needs a C compiler.'

/** Compiles the library that stands in for the macOS kernel, and returns its path. */
export function buildStandIn(folder: string): string {
  const library = join(folder, 'darwin-stand-in.so')
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, join(import.meta.dirname, 'darwin-stand-in.c')])
  return library
}

/** A script for `--require`, after which the process takes this machine for a Mac. */
export const macPreload = (library: string, koffiPath: string): string => `
const koffi = require(${JSON.stringify(koffiPath)})
const { load } = koffi
koffi.load = () => load(${JSON.stringify(library)})
Object.defineProperty(process, 'platform', { value: 'darwin' })
`
