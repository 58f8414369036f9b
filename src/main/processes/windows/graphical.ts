import { closeSync, openSync, readSync } from 'node:fs'

const HEADER_POINTER_AT = 0x3c
/** From the start of the PE header, in programs of 32 and of 64 bits alike. */
const SUBSYSTEM_AT = 0x5c
const GRAPHICAL = 2

/** Whether a program is built for windows of its own, and gets no console. */
export function isGraphical(program: string): boolean {
  try {
    const file = openSync(program, 'r')
    const numberAt = (position: number, size: number): number => {
      const bytes = Buffer.alloc(4)
      readSync(file, bytes, 0, size, position)
      return bytes.readUInt32LE()
    }
    try {
      return numberAt(numberAt(HEADER_POINTER_AT, 4) + SUBSYSTEM_AT, 2) === GRAPHICAL
    } finally {
      closeSync(file)
    }
  } catch {
    // Such as the alias of an app from the Store.
    return false
  }
}
