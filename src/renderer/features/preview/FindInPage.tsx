import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import { FindBox } from '@/ui/FindBox'
import { attempt } from '@/ui/overlays'
import { bridge } from './bridge'
import { pageOf, usePages } from './pages'

function find(tabId: string, query: string, step: number): void {
  const { id } = pageOf(tabId) ?? {}
  if (id !== undefined) attempt(() => bridge.call('find', id, query, step))
}

interface Props {
  tabId: string
  request: number
  onClose: () => void
}

export function FindInPage({ tabId, request, onClose }: Props): ReactElement {
  const [query, setQuery] = useState('')
  const found = usePages((pages) => pages[tabId]?.state?.found)
  useEffect(() => find(tabId, query, 0), [tabId, query])
  useEffect(() => () => find(tabId, '', 0), [tabId])
  return (
    <FindBox
      label="Find in page"
      request={request}
      query={query}
      index={found?.index ?? -1}
      count={found?.count ?? 0}
      onQuery={setQuery}
      onStep={(step) => find(tabId, query, step)}
      onClose={onClose}
    />
  )
}
