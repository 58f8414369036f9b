import type { Params, Result } from '@shared/contract'
import { engineOf } from '@/engine/connection'
import { useSetting } from '@/engine/selectors'
import type { Loaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'
import { useIndexedTenths, useWatch } from './watch'

const TYPING_PAUSE_MS = 150
export const LONGEST_QUERY = 1000

/** What the index holds for the text typed, kept current as it grows. */
export function useSearch(
  host: string,
  typed: string,
  limit: number,
  filters: Pick<Params<'transcripts.search'>, 'workspace' | 'providers'> = {},
): Loaded<Result<'transcripts.search'>> {
  const query = useSetting('indexing', host) ? typed.trim().slice(0, LONGEST_QUERY) : ''
  const revision = useWatch(host, query !== '')
  return useRefreshed(
    query && JSON.stringify([host, limit, query, filters]),
    `${revision} ${useIndexedTenths(host)}`,
    async () => engineOf({ host }).call('transcripts.search', { query, limit, ...filters }),
    TYPING_PAUSE_MS,
  )
}
