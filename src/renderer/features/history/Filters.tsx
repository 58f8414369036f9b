import { Bot, Folder, Search } from 'lucide-react'
import { useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { Transcript } from '@shared/transcripts'
import { shortPath, useProviders } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { Picker } from '@/ui/Picker'
import { SEARCH_FIELD_ID } from './actions'
import { folderName } from './rows'
import { useHistory } from './store'
import { LONGEST_QUERY } from './use-search'

interface Props {
  host: string
  /** Their projects stay on offer, also once a filter hides them. */
  listed: Transcript[]
  onLeaveSearch: (opensFirst: boolean) => void
}

export function Filters({ host, listed, onLeaveSearch }: Props): ReactElement {
  const { query, project, provider } = useHistory()
  const added = useEngine((state) => state.projects)
  const agents = useProviders(host).filter(({ kind }) => kind === 'agent')
  const [seen, setSeen] = useState<ReadonlySet<string>>(new Set())
  const folders = new Set([
    ...seen,
    ...listed.map((one) => one.project),
    ...Object.values(added).flatMap((one) => (one.host === host ? one.path : [])),
  ])
  if (folders.size > seen.size) setSeen(folders)

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || !['Escape', 'Enter', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    if (event.key === 'Escape') useHistory.setState({ query: '' })
    onLeaveSearch(event.key !== 'Escape')
  }

  return (
    <div className="flex shrink-0 flex-col gap-1 px-2 pt-2">
      <label className="field flex items-center gap-2 px-2 text-faint focus-within:border-accent">
        <Search />
        <input
          id={SEARCH_FIELD_ID}
          aria-label="Search conversations"
          placeholder="Search conversations"
          maxLength={LONGEST_QUERY}
          className="min-w-0 flex-1 text-ink outline-none"
          value={query}
          onChange={({ target }) => useHistory.setState({ query: target.value })}
          onKeyDown={onKeyDown}
        />
        {!query && <kbd className="font-sans text-xs">/</kbd>}
      </label>
      <div className="flex gap-1 *:min-w-0">
        <Picker
          isQuiet
          label="Project"
          icon={<Folder />}
          choices={[
            { value: '', label: 'All projects' },
            ...[...folders]
              .filter(Boolean)
              .map((path) => ({ value: path, label: folderName(path), note: shortPath(path, host) })),
          ]}
          value={project ?? ''}
          onChange={(path) => useHistory.setState({ project: path || undefined })}
        />
        <Picker
          isQuiet
          label="Agent"
          icon={<Bot />}
          choices={[
            { value: '', label: 'All agents' },
            ...agents.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={provider ?? ''}
          onChange={(id) => useHistory.setState({ provider: id || undefined })}
        />
      </div>
    </div>
  )
}
