import { useCallback, useEffect, useRef, useState } from 'react'
import type { ChatOptions } from '@shared/chat'
import type { Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { useClients } from '@/engine/connection'
import { toast } from '@/ui/overlays'
import { mergeItems } from './merge-items'

type Page = Result<'chat.open'>

interface Conversation {
  /** Absent until it has been read. */
  page?: Page
  options?: ChatOptions
  error?: string
  /** Present while there are earlier items. */
  loadEarlier?: () => void
}

/** Follows a chat session for as long as it is shown, over whichever connection is live. */
export function useConversation(id: string, host: string): Conversation {
  const client = useClients((clients) => clients[host])
  const [page, setPage] = useState<Page>()
  const [options, setOptions] = useState<ChatOptions>()
  const [error, setError] = useState<string>()
  const loadingBefore = useRef<string>(undefined)

  useEffect(() => {
    if (!client) return undefined
    const complain = (problem: unknown): void => setError(messageOf(problem))
    const loadOptions = (): void => void client.call('chat.options', { id }).then(setOptions, complain)
    const subscriptions = [
      client.on('chat.items', (news) => {
        if (news.id === id) setPage((now) => now && { ...now, items: mergeItems(now.items, news.items) })
      }),
      client.on('chat.reset', (fresh) => fresh.id === id && setPage(fresh)),
      client.on('chat.optionsChanged', (changed) => changed.id === id && loadOptions()),
    ]
    client.call('chat.open', { id }).then((latest) => {
      setPage(latest)
      setError(undefined)
    }, complain)
    loadOptions()
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe()
      client.notify('chat.close', { id })
    }
  }, [client, id])

  const { id: firstId, position: before } = page?.items[0] ?? {}
  const loadEarlier = useCallback(() => {
    if (!client || loadingBefore.current === firstId) return
    loadingBefore.current = firstId
    void client
      .call('chat.history', { id, before })
      .then(
        // The conversation may have been cleared meanwhile.
        ({ items, hasEarlier }) =>
          setPage((now) =>
            now && now.items[0]?.id === firstId ? { items: [...items, ...now.items], hasEarlier } : now,
          ),
        (problem: unknown) => toast(`Earlier messages could not be read. ${messageOf(problem)}`, 'error'),
      )
      .finally(() => (loadingBefore.current = undefined))
  }, [client, id, firstId, before])

  return { page, options, error, loadEarlier: page?.hasEarlier ? loadEarlier : undefined }
}
