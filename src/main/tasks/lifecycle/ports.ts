import { createServer } from 'node:net'
import type { Task } from '@shared/model'

const PORTS_PER_TASK = 10
/** Above the ports that browsers refuse, and below every system's range for outgoing connections, which starts at 32768 or later. */
const FIRST_PORT = 12_000
const LAST_PORT = 32_759

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

/** Gives each active task a range of ports that no other has and that nothing listens on. */
export class Ports {
  private readonly promised = new Set<number>()

  constructor(private readonly tasks: () => Task[]) {}

  /** Holds a range while `save` stores it on its task. */
  async assign(save: (ports: Task['ports']) => Task): Promise<Task> {
    const owned = (): Set<number | undefined> => new Set(this.tasks().map(({ ports }) => ports?.first))
    for (let first = FIRST_PORT, taken = owned(); first < LAST_PORT; first += PORTS_PER_TASK) {
      if (taken.has(first) || this.promised.has(first)) continue
      this.promised.add(first)
      try {
        const free = await Promise.all(
          Array.from({ length: PORTS_PER_TASK }, (_, offset) => isFree(first + offset)),
        )
        if (free.every(Boolean)) return save({ first, last: first + PORTS_PER_TASK - 1 })
      } finally {
        this.promised.delete(first)
      }
      taken = owned()
    }
    return save(undefined)
  }
}
