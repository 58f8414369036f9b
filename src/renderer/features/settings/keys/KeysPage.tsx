import { useState } from 'react'
import type { ReactElement } from 'react'
import { readKeys } from '@shared/bindings'
import { MENUS } from '@shared/command-spec'
import { COMMANDS, COMMAND_IDS } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import { useSetting } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { currentBindings, labelOf } from '@/shell/commands/bindings'
import { saveSettings } from '@/shell/settings/save'
import { Button } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { search } from '@/ui/search'
import { KeyRow } from './KeyRow'

const menuOf = (id: CommandId): string => COMMANDS[id].menu ?? 'Edit'

export function KeysPage(): ReactElement {
  const [query, setQuery] = useState('')
  const [isAsking, setAsking] = useState(false)
  const keys = useSetting('keys')
  const bindings = useEngine(currentBindings)
  const { chosen } = readKeys(keys)
  const found = search(
    COMMAND_IDS,
    query,
    (id) => `${COMMANDS[id].title} ${id} ${labelOf(bindings[id] ?? '')}`,
  )

  function resetAll(): void {
    if (isAsking) attempt(() => saveSettings({ keys: null }))
    setAsking(!isAsking)
  }

  return (
    <>
      <div className="mt-3 flex gap-2">
        <input
          aria-label="Find a command"
          placeholder="Find a command or a key"
          className="field"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <Button
          className="h-8"
          refusal={Object.keys(keys).length === 0 ? 'No key has been changed.' : undefined}
          look={isAsking ? 'danger' : 'plain'}
          onBlur={() => setAsking(false)}
          onClick={resetAll}
        >
          {isAsking ? 'Really reset all' : 'Reset all'}
        </Button>
      </div>
      <p className="mt-2 text-xs text-faint">
        Choose a command’s keys, then press new ones. Backspace removes them, and Escape keeps them.
      </p>
      {found.length === 0 && <p className="p-6 text-center text-faint">Nothing matches.</p>}
      {MENUS.filter((menu) => found.some((id) => menuOf(id) === menu)).map((menu) => (
        <section key={menu}>
          <h3 className="mt-4 mb-1 text-xs font-medium text-faint">{menu}</h3>
          <ul>
            {found
              .filter((id) => menuOf(id) === menu)
              .map((id) => (
                <KeyRow key={id} id={id} chosen={chosen.get(id)} bindings={bindings} />
              ))}
          </ul>
        </section>
      ))}
    </>
  )
}
