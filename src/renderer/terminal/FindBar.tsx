import type { ISearchOptions } from '@xterm/addon-search'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { useTheme } from '../settings/theme'
import { IconButton } from '../ui/Button'
import type { PaneTerminal } from './pane-terminal'

const HIGHLIGHTS = { light: ['#ffeeb8', '#ffc94d'], dark: ['#4a3c17', '#8a6414'] } as const

interface Props {
  pane: PaneTerminal
  /** Changes each time that the user asks to find. */
  request: number
  onClose: () => void
}

export function FindBar({ pane: { search, xterm }, request, onClose }: Props): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  const [query, setQuery] = useState('')
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 })
  const [match, active] = HIGHLIGHTS[useTheme((state) => state.theme)]
  const options: ISearchOptions = {
    decorations: {
      matchBackground: match,
      matchOverviewRuler: active,
      activeMatchBackground: active,
      activeMatchColorOverviewRuler: active,
    },
  }

  useEffect(() => {
    if (request > 0) input.current?.select()
  }, [request])
  useEffect(() => {
    const listener = search.onDidChangeResults(setResults)
    return () => listener.dispose()
  }, [search])

  function close(): void {
    search.clearDecorations()
    onClose()
    xterm.focus()
  }

  return (
    <div
      role="search"
      className="floating absolute top-2 right-4 z-20 flex h-9 max-w-[calc(100%-2rem)] items-center gap-0.5 pr-1 pl-3"
    >
      <input
        ref={input}
        aria-label="Find in terminal"
        placeholder="Find"
        className="w-40 min-w-0 outline-none"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          search.findPrevious(target.value, { ...options, incremental: true })
        }}
        onKeyDown={({ key, shiftKey }) => {
          if (key === 'Escape') close()
          if (key === 'Enter') search[shiftKey ? 'findNext' : 'findPrevious'](query, options)
        }}
      />
      <span className="w-18 shrink-0 pr-1 text-right text-xs text-faint tabular-nums">
        {query &&
          (resultCount === 0 ? 'No match' : `${resultIndex < 0 ? '?' : resultIndex + 1} of ${resultCount}`)}
      </span>
      <IconButton label="Earlier match" hint="Enter" onClick={() => search.findPrevious(query, options)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Later match" hint="Shift+Enter" onClick={() => search.findNext(query, options)}>
        <ChevronDown />
      </IconButton>
      <IconButton label="Close search" onClick={close}>
        <X />
      </IconButton>
    </div>
  )
}
