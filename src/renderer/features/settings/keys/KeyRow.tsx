import { RotateCcw } from 'lucide-react'
import { useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { defaultChord, holderOf } from '@shared/bindings'
import type { Bindings } from '@shared/bindings'
import { isNeededByTerminals } from '@shared/chords'
import type { Chord } from '@shared/chords'
import { COMMANDS } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import { labelOf } from '@/shell/commands/bindings'
import { Button, IconButton } from '@/ui/Button'
import { keyPlatform } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { ChordRecorder } from './ChordRecorder'
import { rebind } from './rebind'

const plainTitle = (id: CommandId): string => COMMANDS[id].title.replace('…', '')

interface Props {
  id: CommandId
  /** What the settings give it, if they name it. */
  chosen: Chord | undefined
  bindings: Bindings
}

export function KeyRow({ id, chosen, bindings }: Props): ReactElement {
  const row = useRef<HTMLLIElement>(null)
  const [proposed, setProposed] = useState<Chord>()
  const title = plainTitle(id)
  const chord = bindings[id]
  const usual = defaultChord(id, keyPlatform)
  const wanted = proposed ?? chosen ?? usual
  const rival = [holderOf(wanted, bindings)].find((holder) => holder !== id)

  /** The button that was pressed is about to go. */
  function settle(next?: Chord): void {
    setProposed(next)
    row.current?.querySelector('button')?.focus()
  }

  function save(next: Chord | undefined): void {
    settle()
    attempt(() => rebind(id, next))
  }

  function propose(next: Chord | undefined): void {
    if ((holderOf(next, bindings) ?? id) === id) save(next)
    else settle(next)
  }

  return (
    <li ref={row} aria-label={title} className="border-b py-1 last:border-b-0">
      <div className="flex items-center gap-1">
        <span title={id} className="min-w-0 flex-1 truncate">
          {title}
        </span>
        <ChordRecorder title={title} chord={chord} onRecord={propose} />
        <IconButton
          label={`Reset ${title}`}
          className={chosen === undefined ? 'invisible' : undefined}
          onClick={() => propose(usual)}
        >
          <RotateCcw />
        </IconButton>
      </div>
      {wanted && rival && (
        <div className="flex items-center gap-1 py-1 pr-7 text-xs">
          <p role="alert" className="flex-1 text-warn">
            {labelOf(wanted)} is taken by “{plainTitle(rival)}”.
          </p>
          <Button className="h-6!" onClick={() => save(wanted)}>
            Use it here
          </Button>
          <Button look="quiet" className="h-6!" onClick={() => (proposed ? settle() : save(undefined))}>
            Leave it there
          </Button>
        </div>
      )}
      {chord && isNeededByTerminals(chord) && (
        <p role="alert" className="pb-1 text-xs text-warn">
          Shells and agents use {labelOf(chord)}, and will no longer get it.
        </p>
      )}
    </li>
  )
}
