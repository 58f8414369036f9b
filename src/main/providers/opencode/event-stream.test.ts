import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '@shared/limits'
import { readEvents } from './event-stream'

async function eventsIn(chunks: Iterable<string | Buffer>) {
  const events: unknown[] = []
  const stream = Readable.from(chunks, { objectMode: false }).setEncoding('utf8')
  await readEvents(stream, (event) => events.push(event))
  return events
}

test('events are the same wherever the stream is cut', async () => {
  const bytes = Buffer.from(
    ': alive\n\nevent: a\r\ndata: "naïve\u2028"\r\n\r\nodd: field\ndata:[1,\ndata: 2]\n\ndata: "unfinished',
  )
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
      expect(await eventsIn([bytes.subarray(0, cut), bytes.subarray(cut)])).toEqual(['naïve\u2028', [1, 2]])
    }),
  )
})

test('an event that is too large or is not JSON ends the stream', async () => {
  await expect(eventsIn(['data: "', 'x'.repeat(LIMITS.messageBytes)])).rejects.toThrow(/buffer/i)
  await expect(eventsIn(['data: <html>\n\n'])).rejects.toThrow('JSON')
})
