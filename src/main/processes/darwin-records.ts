// The records that the macOS kernel hands out. They are laid out alike on Intel and Apple silicon.

/** `struct kinfo_proc`, of sys/sysctl.h. */
export const ROW_BYTES = 648
const ROW = { seconds: 0, micros: 8, state: 36, pid: 40, name: 243, ppid: 560, group: 564, foreground: 576 }
/** A longer name is cut to this many bytes. */
export const NAME_BYTES = 16
const ZOMBIE = 5

export interface Row {
  pid: number
  ppid: number
  group: number
  foregroundGroup: number
  /** In milliseconds since 1970, with the microseconds as a fraction. */
  start: number
  name: string
}

/** The processes in a table, without zombies. */
export function parseRows(table: Buffer): Row[] {
  if (table.length % ROW_BYTES !== 0) throw new Error('The process table has a layout that is not known.')
  const rows: Row[] = []
  for (let at = 0; at < table.length; at += ROW_BYTES) {
    if (table[at + ROW.state] === ZOMBIE) continue
    const int = (offset: number): number => table.readInt32LE(at + offset)
    rows.push({
      pid: int(ROW.pid),
      ppid: int(ROW.ppid),
      group: int(ROW.group),
      foregroundGroup: int(ROW.foreground),
      start: Number(table.readBigInt64LE(at + ROW.seconds)) * 1000 + int(ROW.micros) / 1000,
      name: table.toString('utf8', at + ROW.name, at + ROW.name + NAME_BYTES).split('\0')[0] ?? '',
    })
  }
  return rows
}

/** `struct proc_uniqidentifierinfo`, of sys/proc_info_private.h. */
export const SERIALS_BYTES = 56

export interface Serials {
  serial: number
  parentSerial: number
}

export const parseSerials = (record: Buffer): Serials => ({
  serial: Number(record.readBigUInt64LE(16)),
  parentSerial: Number(record.readBigUInt64LE(24)),
})

export interface Invocation {
  executable: string
  argv: string[]
  /** Empty for a program that the system protects, such as /bin/sleep. */
  environment: string[]
}

/** What KERN_PROCARGS2 gives: the count of arguments, the executable, padding, the arguments, the environment. */
export function parseInvocation(record: Buffer): Invocation {
  const count = record.length < 4 ? 0 : Math.max(0, record.readInt32LE(0))
  const [executable = '', ...padded] = record.toString('utf8', 4).split('\0')
  const words = padded.slice(Math.max(0, padded.findIndex(Boolean)))
  const argv = words.slice(0, count)
  // A program that sets its title blanks the rest of its arguments.
  while (argv.at(-1) === '') argv.pop()
  return { executable, argv, environment: words.slice(count).filter(Boolean) }
}

/** `struct kevent`, of sys/event.h. */
export const EVENT_BYTES = 32
const EV_ADD = 0x1

export function subscription(id: number, filter: number, notes: number): Buffer {
  const record = Buffer.alloc(EVENT_BYTES)
  record.writeBigUInt64LE(BigInt(id), 0)
  record.writeInt16LE(filter, 8)
  record.writeUInt16LE(EV_ADD, 10)
  record.writeUInt32LE(notes, 12)
  return record
}
