import { stringOf, timeOf } from '../transcript'
import type { Json, RecordParser } from '../transcript'

const MOST_HELD = 200
const ORDERED = /^(user|assistant|system)$/

/**
 * On a busy machine, a new file can begin with a reply and get what led to it afterwards. Such a reply is held back
 * until its parent has been read. The parent may never come, so nothing is held beyond the present end of the file.
 */
export function withEarlyReplyInPlace(read: RecordParser['read'], memory: Json): RecordParser {
  let held: Json[] = []

  function release(): void {
    for (const record of held) read(record)
    held = []
  }

  function belongsLater(record: Json): boolean {
    if (!ORDERED.test(stringOf(record.type) ?? '')) return false
    const [reply] = held
    if (reply) return (timeOf(record.timestamp) ?? Infinity) >= (timeOf(reply.timestamp) ?? 0)
    const isFirst = !memory.hasBegun
    memory.hasBegun = true
    return isFirst && record.type === 'assistant' && stringOf(record.parentUuid) !== undefined
  }

  return {
    read(record) {
      const isParent = held[0] !== undefined && record.uuid === held[0].parentUuid
      if (!isParent && belongsLater(record)) {
        if (held.push(record) > MOST_HELD) release()
        return true
      }
      const isKnown = read(record)
      if (isParent) release()
      return isKnown
    },
    flush: release,
  }
}
