import { Command } from 'cmdk'
import { MessageSquareText, Search } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import type { Hit } from '@shared/transcripts'
import { canRun, runCommand } from '../commands/run'
import { asChats, useReadyLaunchers } from '../engine/launchers'
import { useHostNames, useSetting } from '../engine/selectors'
import { LOCAL, useEngine } from '../engine/store'
import { IndexProgress } from '../history/IndexProgress'
import { Snippet } from '../history/Snippet'
import { hitKey } from '../history/rows'
import { showHit } from '../history/store'
import { useSearch } from '../history/use-search'
import { onHost } from '../hosts/names'
import { SettingsDialog } from '../settings/SettingsDialog'
import { TOPICS } from '../settings/topics'
import { StateIcon } from '../state/StateIcon'
import { labelOf } from '../tasks/stage'
import { Dialog } from '../ui/Dialog'
import { Shortcut } from '../ui/Shortcut'
import { attempt, closeDialog, openDialog } from '../ui/overlays'
import { search } from '../ui/search'
import { showBeside, showWorkspace } from '../workspace/actions'
import { focusedWorkspace, startSession } from '../workspace/sessions'
import { useWorkspace } from '../workspace/store'

const TASKS_SHOWN = { atFirst: 6, whenSearching: 30 }
const HITS_SHOWN = 8
const SHORTEST_SEARCH = 2

interface Entry {
  id: string
  label: string
  /** Searched as well, but not shown. */
  keywords?: string
  icon?: ReactNode
  aside?: ReactNode
  /** A second line. */
  detail?: ReactNode
  run: () => unknown
}

function useTaskEntries(open: (id: string) => void): Entry[] {
  const engine = useEngine()
  return Object.values(engine.tasks)
    .reverse()
    .sort((a, b) => Number(a.archived) - Number(b.archived))
    .map((task) => {
      const { id, title, branch, projectId } = task
      const { look, word } = labelOf(task)
      const project = onHost(engine.projects[projectId]?.name ?? '', task.host)
      return {
        id,
        label: title,
        keywords: `${project} ${branch ?? ''} ${task.archived ? 'archived restore' : ''}`,
        icon: <StateIcon look={look} />,
        aside: (
          <span className="ml-auto shrink-0 text-xs text-faint">
            {project} · {word}
          </span>
        ),
        run: () => open(id),
      }
    })
}

function useCommandEntries(): Entry[] {
  const workspace = focusedWorkspace()
  const agents = useReadyLaunchers(workspace).filter(({ provider }) => provider.kind === 'agent' && workspace)
  return [
    ...COMMAND_IDS.filter((id) => id !== 'app.palette' && canRun(id)).map((id) => ({
      id,
      label: COMMANDS[id].title,
      aside: <Shortcut command={id} />,
      run: () => runCommand(id),
    })),
    ...[...agents, ...asChats(agents)].map(({ id, name, params }) => ({
      id,
      label: `New ${name} Session in This Task`,
      run: () => startSession(workspace ?? '', params, { zone: 'center' }),
    })),
  ]
}

const settingEntries = (): Entry[] =>
  Object.entries(TOPICS).flatMap(([page, topics]) =>
    [undefined, ...topics].map((topic) => ({
      id: `setting ${page} ${topic}`,
      label: topic ?? page,
      keywords: 'settings',
      aside: topic && <span className="ml-auto shrink-0 text-xs text-faint">{page}</span>,
      run: () => openDialog(<SettingsDialog page={page} topic={topic} />),
    })),
  )

const hitEntries = (host: string, hits: Hit[] | undefined, query: string): Entry[] =>
  (hits ?? []).map((hit) => ({
    id: `${host} ${hitKey(hit)}`,
    label: hit.title,
    icon: <MessageSquareText className="text-faint" />,
    detail: <Snippet {...hit} className="truncate" />,
    run: () => showHit(host, hit, query),
  }))

function Group({ heading, entries }: { heading: string; entries: Entry[] }): ReactElement | null {
  if (entries.length === 0) return null
  return (
    <Command.Group heading={heading}>
      {entries.map(({ id, label, icon, aside, detail, run }) => (
        <Command.Item
          key={id}
          value={id}
          className={detail ? 'menu-item h-12' : 'menu-item'}
          onSelect={() => {
            closeDialog()
            // Once the dialog has let go of the keyboard.
            setTimeout(attempt, 0, run)
          }}
        >
          {icon}
          <span className="flex min-w-0 flex-col">
            <span className="truncate">{label}</span>
            {detail}
          </span>
          {aside}
        </Command.Item>
      ))}
    </Command.Group>
  )
}

/** Each host searches by itself, so a slow one holds up no other. */
function HostHits({ host, query }: { host: string; query: string }): ReactElement {
  const hits = useSearch(host, query, HITS_SHOWN).value?.hits
  return <Group heading={onHost('Conversations', host)} entries={hitEntries(host, hits, query)} />
}

export function Palette({ isChoosingNeighbour = false }: { isChoosingNeighbour?: boolean }): ReactElement {
  const [query, setQuery] = useState('')
  const current = useWorkspace((state) => state.current)
  const tasks = useTaskEntries(isChoosingNeighbour ? showBeside : showWorkspace).filter(
    ({ id }) => !isChoosingNeighbour || id !== current,
  )
  const commands = useCommandEntries()
  const hosts = useHostNames()
  const isLongEnough = query.trim().length >= SHORTEST_SEARCH
  const searchesHistory = useSetting('indexing') && !isChoosingNeighbour && isLongEnough
  const found = useSearch(LOCAL, searchesHistory ? query : '', HITS_SHOWN)
  const matching = (entries: Entry[]): Entry[] =>
    search(entries, query, ({ label, keywords = '' }) => `${label} ${keywords}`)
  const groups = {
    Tasks: matching(tasks).slice(
      0,
      query || isChoosingNeighbour ? TASKS_SHOWN.whenSearching : TASKS_SHOWN.atFirst,
    ),
    Commands: isChoosingNeighbour ? [] : matching(commands),
    Settings: isChoosingNeighbour || !isLongEnough ? [] : matching(settingEntries()),
    Conversations: hitEntries(LOCAL, found.value?.hits, query),
  }

  return (
    <Dialog title="Command palette" isTitleHidden className="w-150">
      <Command shouldFilter={false} loop vimBindings={false} label="Search" className="flex min-h-0 flex-col">
        <div className="flex shrink-0 items-center gap-2.5 border-b px-4 text-faint">
          <Search />
          <Command.Input
            value={query}
            onValueChange={setQuery}
            placeholder={
              isChoosingNeighbour
                ? 'Show which task beside this one?'
                : 'Search tasks, commands, settings and conversations'
            }
            className="h-12 min-w-0 flex-1 text-base text-ink outline-none"
          />
        </div>
        <Command.List className="max-h-100 scroll-py-2 overflow-y-auto p-2 **:[[cmdk-group-heading]]:px-2 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-faint">
          <Command.Empty className="p-6 text-center text-faint">
            {searchesHistory && !found.value ? (found.error ?? 'Searching…') : 'Nothing matches.'}
          </Command.Empty>
          {Object.entries(groups).map(([heading, entries]) => (
            <Group key={heading} heading={heading} entries={entries} />
          ))}
          {hosts.map(
            (host) =>
              host !== LOCAL &&
              !isChoosingNeighbour && <HostHits key={host} host={host} query={isLongEnough ? query : ''} />,
          )}
        </Command.List>
        {searchesHistory && <IndexProgress host={LOCAL} />}
      </Command>
    </Dialog>
  )
}
