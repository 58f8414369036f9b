import { setTimeout as delay } from 'node:timers/promises'
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import { transcriptLink } from '@shared/links'
import { oneLine } from '@shared/text'
import type { Hit } from '@shared/transcripts'
import { printable } from './output'

const ASK_AGAIN_MS = 300

/** Waits for the index, so that the answer is complete. A terminal is shown how far it has got. */
export async function searchAll(
  client: EngineClient,
  query: string,
  limit?: number,
): Promise<Result<'transcripts.search'>> {
  const show = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`)
  for (;;) {
    const result = await client.call('transcripts.search', { query, limit })
    const { indexing, progress } = result
    show(indexing && progress ? `Indexing: ${progress.done} of ${progress.total} conversations` : '')
    if (!indexing) return result
    await delay(ASK_AGAIN_MS)
  }
}

function highlighted({ snippet, highlights }: Hit): string {
  const edges = [0, ...highlights.flat(), snippet.length]
  return edges
    .slice(1)
    .map((end, index) => printable(snippet.slice(edges[index], end)))
    .map((part, index) => (index % 2 === 1 ? `\x1b[1;4m${part}\x1b[m` : part))
    .join('')
}

export function formatHits(hits: Hit[], hasStyles: boolean): string {
  return hits
    .map((hit, index) => {
      const link = transcriptLink(hit.locator)
      const before = hits[index - 1]
      const heading = `${oneLine(hit.title, 80)}  (${new Date(hit.updatedAt).toLocaleDateString('sv')}, ${oneLine(hit.cwd, 200)})\n${link}\n`
      return `${before && transcriptLink(before.locator) === link ? '' : `${before ? '\n' : ''}${heading}`}  ${hasStyles ? highlighted(hit) : printable(hit.snippet)}`
    })
    .join('\n')
}
