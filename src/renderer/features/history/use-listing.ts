import { useState } from 'react'
import { LIMITS } from '@shared/limits'
import { engineOf } from '@/engine/connection'
import type { Loaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'
import { withNewest, withOlder } from './listing'
import type { Listing } from './listing'
import { useWatch } from './watch'

const PAGE_SIZE = 200

/** The conversations that pass the filters, as far back as has been asked for, and kept current. */
export function useListing(
  host: string,
  project: string | undefined,
  provider: string | undefined,
): Loaded<Listing> & { loadOlder: () => void; retry: () => void } {
  const key = JSON.stringify([host, project, provider])
  const [wanted, setWanted] = useState<{ key?: string; cursor?: string }>({})
  const revision = useWatch(host)
  const [asked, setAsked] = useState(0)

  const loaded = useRefreshed<Listing>(key, `${revision} ${asked}`, async (before) => {
    const filters = { workspace: project, providers: provider ? [provider] : undefined }
    const engine = engineOf({ host })
    if (before?.nextCursor && wanted.key === key && wanted.cursor === before.nextCursor) {
      const { cursor } = wanted
      return withOlder(
        before,
        await engine.call('transcripts.discover', { ...filters, cursor, limit: PAGE_SIZE }),
      )
    }
    const limit = Math.min(LIMITS.pageSize, Math.max(PAGE_SIZE, before?.transcripts.length ?? 0))
    return withNewest(before, await engine.call('transcripts.discover', { ...filters, limit }))
  })
  const retry = (): void => setAsked((count) => count + 1)

  return {
    ...loaded,
    retry,
    loadOlder() {
      setWanted({ key, cursor: loaded.value?.nextCursor })
      retry()
    },
  }
}
