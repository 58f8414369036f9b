import { createParser } from 'eventsource-parser'
import { LIMITS } from '@shared/limits'

/** Passes on the JSON of each server-sent event. Rejects at one that is too large or is not JSON. */
export async function readEvents(
  text: AsyncIterable<string>,
  onEvent: (event: unknown) => void,
): Promise<void> {
  const parser = createParser({
    maxBufferSize: LIMITS.messageBytes,
    onEvent: ({ data }) => onEvent(JSON.parse(data)),
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw error
    },
  })
  for await (const chunk of text) parser.feed(chunk)
}
