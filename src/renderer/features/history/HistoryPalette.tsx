import { MessageSquareText } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Hit } from '@shared/transcripts'
import { onHost } from '@/engine/host-names'
import { useHostNames, useSetting } from '@/engine/selectors'
import { LOCAL } from '@/engine/store'
import { PaletteGroup, PalettePending, isLongEnough } from '@/shell/palette/parts'
import type { Entry } from '@/shell/palette/parts'
import { IndexProgress } from './IndexProgress'
import { Snippet } from './Snippet'
import { hitKey } from './rows'
import { showHit } from './store'
import { useSearch } from './use-search'

const HITS_SHOWN = 8

const hitEntries = (host: string, hits: Hit[] | undefined, query: string): Entry[] =>
  (hits ?? []).map((hit) => ({
    id: `${host} ${hitKey(hit)}`,
    label: hit.title,
    icon: <MessageSquareText className="text-faint" />,
    detail: <Snippet {...hit} className="truncate" />,
    run: () => showHit(host, hit, query),
  }))

/** Each host searches by itself, so a slow one holds up no other. */
function HostHits({ host, query }: { host: string; query: string }): ReactElement {
  const hits = useSearch(host, query, HITS_SHOWN).value?.hits
  return <PaletteGroup heading={onHost('Conversations', host)} entries={hitEntries(host, hits, query)} />
}

const useSearchesHere = (query: string): boolean => useSetting('indexing') && isLongEnough(query)

export function ConversationGroups({ query }: { query: string }): ReactElement {
  const searchesHere = useSearchesHere(query)
  const found = useSearch(LOCAL, searchesHere ? query : '', HITS_SHOWN)
  return (
    <>
      {searchesHere && !found.value && <PalettePending>{found.error ?? 'Searching…'}</PalettePending>}
      <PaletteGroup heading="Conversations" entries={hitEntries(LOCAL, found.value?.hits, query)} />
      {useHostNames().map(
        (host) =>
          host !== LOCAL && <HostHits key={host} host={host} query={isLongEnough(query) ? query : ''} />,
      )}
    </>
  )
}

export function PaletteIndexProgress({ query }: { query: string }): ReactElement | null {
  return useSearchesHere(query) ? <IndexProgress host={LOCAL} /> : null
}
