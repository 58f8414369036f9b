import * as search from '@codemirror/search'
import type { EditorState, Text } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { ChevronDown, ChevronUp, Replace, X } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { useStore } from 'zustand'
import { Button, IconButton } from '@/ui/Button'
import { SearchOptions } from '../SearchOptions'
import type { Wanted } from '../SearchOptions'
import type { FileEditor } from './file-editor'
import { queryFor } from './query'

const MOST_COUNTED = 1000
const LONGEST_TAKEN_SELECTION = 200

function matchesIn(
  doc: Text | EditorState,
  query: search.SearchQuery,
  from = 0,
): { from: number; to: number }[] {
  const matches: { from: number; to: number }[] = []
  const cursor = query.valid ? query.getCursor(doc, from) : undefined
  for (let next; matches.length < MOST_COUNTED && (next = cursor?.next()) && !next.done;)
    matches.push(next.value)
  return matches
}

interface Props {
  editor: FileEditor
  /** Changes each time that the user asks to find. */
  request: number
  onClose: () => void
}

export function FindBar({ editor: { view, store }, request, onClose }: Props): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  const [isReplacing, setReplacing] = useState(false)
  const query = useStore(store, search.getSearchQuery)
  const doc = useStore(store, (state) => state.doc)
  const selected = useStore(store, (state) => state.selection.main)
  const matches = useMemo(() => matchesIn(doc, query), [doc, query])
  const wanted = {
    query: query.search,
    matchCase: query.caseSensitive,
    wholeWord: query.wholeWord,
    regex: query.regexp,
  }

  function ask(asked: Wanted, replace = query.replace): search.SearchQuery {
    const next = queryFor(asked, replace)
    view.dispatch({ effects: search.setSearchQuery.of(next) })
    return next
  }
  function find(next: Wanted): void {
    const asked = ask(next)
    const match = matchesIn(view.state, asked, selected.from)[0] ?? matchesIn(view.state, asked)[0]
    if (!match) return
    const effects = EditorView.scrollIntoView(match.from, { y: 'nearest', yMargin: 96 })
    view.dispatch({ selection: { anchor: match.from, head: match.to }, effects })
  }

  const begin = useEffectEvent(() => {
    const text = view.state.sliceDoc(selected.from, selected.to)
    const isTaken = text && text.length < LONGEST_TAKEN_SELECTION && !text.includes('\n') && !wanted.regex
    search.openSearchPanel(view)
    ask({ ...wanted, query: isTaken ? text : wanted.query })
    // The field must have the new text before that is selected.
    if (input.current && isTaken) input.current.value = text
    input.current?.select()
  })
  useEffect(() => begin(), [request])
  useEffect(() => () => void search.closeSearchPanel(view), [view])

  const index = matches.findIndex(({ from, to }) => from === selected.from && to === selected.to)
  const count = `${matches.length}${matches.length === MOST_COUNTED ? '+' : ''}`
  const none = query.valid ? 'No match' : 'Not valid'
  const step = (by: 1 | -1): unknown => query.valid && (by > 0 ? search.findNext : search.findPrevious)(view)
  const onEnter = (action: (event: KeyboardEvent) => unknown) => (event: KeyboardEvent) =>
    event.key === 'Enter' && !event.nativeEvent.isComposing && action(event)

  return (
    <div
      role="search"
      className="shrink-0 border-b bg-panel pr-2 pl-3.5"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return
        event.stopPropagation()
        onClose()
      }}
    >
      <div className="flex min-h-9 flex-wrap items-center justify-end gap-x-0.5">
        <input
          ref={input}
          aria-label="Find in file"
          placeholder="Find"
          spellCheck={false}
          className="h-8 min-w-0 flex-1 basis-24 outline-none"
          value={wanted.query}
          onChange={({ target }) => find({ ...wanted, query: target.value })}
          onKeyDown={onEnter(({ shiftKey }) => step(shiftKey ? -1 : 1))}
        />
        <span role="status" className="shrink-0 pr-1 text-xs text-faint tabular-nums">
          {wanted.query && (matches.length === 0 ? none : `${index < 0 ? '?' : index + 1} of ${count}`)}
        </span>
        <SearchOptions wanted={wanted} onChange={find} />
        <IconButton label="Previous match" hint="Shift+Enter" onClick={() => step(-1)}>
          <ChevronUp />
        </IconButton>
        <IconButton label="Next match" hint="Enter" onClick={() => step(1)}>
          <ChevronDown />
        </IconButton>
        <IconButton label="Replace" aria-expanded={isReplacing} onClick={() => setReplacing(!isReplacing)}>
          <Replace />
        </IconButton>
        <IconButton label="Close search" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      {isReplacing && (
        <div className="flex min-h-9 items-center gap-0.5 border-t">
          <input
            autoFocus
            aria-label="Replace with"
            placeholder="Replace with"
            spellCheck={false}
            className="min-w-0 flex-1 outline-none"
            value={query.replace}
            onChange={({ target }) => ask(wanted, target.value)}
            onKeyDown={onEnter(() => search.replaceNext(view))}
          />
          <Button look="quiet" disabled={matches.length === 0} onClick={() => search.replaceNext(view)}>
            This one
          </Button>
          <Button look="quiet" disabled={matches.length === 0} onClick={() => search.replaceAll(view)}>
            All
          </Button>
        </div>
      )}
    </div>
  )
}
