import type { ISearchOptions } from '@xterm/addon-search'
import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import { useTheme } from '@/shell/theme'
import { FindBox } from '@/ui/FindBox'
import type { PaneTerminal } from './pane-terminal'

const HIGHLIGHTS = { light: ['#ffeeb8', '#ffc94d'], dark: ['#4a3c17', '#8a6414'] } as const

interface Props {
  pane: PaneTerminal
  /** Changes each time that the user asks to find. */
  request: number
  onClose: () => void
}

export function FindBar({ pane: { search, xterm }, request, onClose }: Props): ReactElement {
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
    const listener = search.onDidChangeResults(setResults)
    return () => listener.dispose()
  }, [search])

  function close(): void {
    search.clearDecorations()
    onClose()
    xterm.focus()
  }

  return (
    <FindBox
      label="Find in terminal"
      request={request}
      query={query}
      index={resultIndex}
      count={resultCount}
      onQuery={(typed) => {
        setQuery(typed)
        search.findPrevious(typed, { ...options, incremental: true })
      }}
      onStep={(step) => search[step > 0 ? 'findNext' : 'findPrevious'](query, options)}
      onClose={close}
    />
  )
}
