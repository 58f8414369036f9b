import { use, useEffect, useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import type { ChatItem } from '@shared/chat'
import { FindBox } from '@/ui/FindBox'
import type { UserParts } from './items/Item'
import { ItemList } from './items/ItemList'
import { findItems } from './items/find'
import { WorkingFolder } from './items/paths'

interface Props {
  items: readonly ChatItem[]
  loadEarlier?: () => void
  parts?: UserParts
  endRequest?: number
  waitingIds?: readonly string[]
  /** Zero while the find bar is closed, and then changes each time that the user asks to find. */
  findRequest: number
  onFindClosed: () => void
}

/** The items with their find bar. */
export function Conversation({
  items,
  loadEarlier,
  findRequest,
  onFindClosed,
  ...rest
}: Props): ReactElement {
  const [typed, setTyped] = useState('')
  const [chosenId, setChosenId] = useState<string>()
  const query = findRequest > 0 ? typed : ''
  const folder = use(WorkingFolder)
  const matches = useMemo(() => findItems(items, query, folder), [items, query, folder])
  const id = matches.find((match) => match === chosenId) ?? matches.at(-1)
  const index = matches.indexOf(id ?? '')
  const found = useMemo(() => (id ? { id, query } : undefined), [id, query])

  // A search covers the whole conversation, one page after another.
  const isSearching = query !== ''
  useEffect(() => {
    if (isSearching) loadEarlier?.()
  }, [isSearching, loadEarlier])

  return (
    <>
      <ItemList items={items} found={found} onNearStart={loadEarlier} {...rest} />
      {findRequest > 0 && (
        <FindBox
          label="Find in conversation"
          request={findRequest}
          query={typed}
          index={index}
          count={matches.length}
          onQuery={setTyped}
          onStep={(step) => setChosenId(matches.at((index + step) % matches.length))}
          onClose={onFindClosed}
        />
      )}
    </>
  )
}
