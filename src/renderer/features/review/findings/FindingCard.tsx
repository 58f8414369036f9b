import { Check } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { REVIEW_LIMITS } from '@shared/findings'
import type { Finding } from '@shared/findings'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { TextArea } from '@/ui/TextArea'
import { attempt } from '@/ui/overlays'
import { describeFinding } from '../changes/comments'
import type { Place } from '../changes/comments'
import { dropFindings, isKept, updateFindings } from './store'

const SEVERITIES = { high: 'text-bad', medium: 'text-warn', low: 'text-soft' }

interface Props {
  task: Held<Task>
  finding: Finding
  /** Nothing while it is being looked for. */
  place: Place | undefined
  /** For one that is not under its line. */
  showsLine: boolean
  /** Goes to its file. */
  onOpen?: () => void
}

/** A reviewer's finding. Once kept it is the user's own, and can be reworded. */
export function FindingCard({ task, finding, place, showsLine, onOpen }: Props): ReactElement {
  const { id, reviewer, severity, spot, text } = finding
  const [draft, setDraft] = useState<string>()
  const card = useRef<HTMLDivElement>(null)
  const where = describeFinding(finding, place)
  const kept = isKept(finding)
  const leave = (): void => card.current?.closest<HTMLElement>('[data-diff], [role=dialog], aside')?.focus()

  function save(): void {
    setDraft(undefined)
    if (draft?.trim() && draft !== text) attempt(() => updateFindings(task, [id], { text: draft }))
  }
  // A long diff drops the rows that scroll out of view, and their fields then get no blur.
  const saveLast = useEffectEvent(save)
  useEffect(() => () => saveLast(), [])

  function drop(): void {
    leave()
    attempt(() => dropFindings(task, [finding]))
  }
  const placeLook = `mr-2 text-left ${place === 'outdated' ? 'text-warn' : 'text-ink'}`

  return (
    <div
      ref={card}
      role="group"
      aria-label={`Finding on ${where}`}
      className="flex min-w-0 flex-col gap-1 font-sans text-sm"
      // The diff around it has its own use for these.
      onKeyDown={(event) => ['Enter', 'Delete'].includes(event.key) && event.stopPropagation()}
    >
      <div className="flex items-center gap-1.5">
        <span className="truncate font-medium">{reviewer}</span>
        {severity && <span className={`text-xs ${SEVERITIES[severity]}`}>{severity}</span>}
        <Button
          aria-pressed={kept}
          className="ml-auto aria-pressed:border-accent"
          onClick={() => attempt(() => updateFindings(task, [id], { state: kept ? 'open' : 'kept' }))}
        >
          {kept && <Check className="text-accent" />}
          {kept ? 'Kept' : 'Keep'}
        </Button>
        <Button look="quiet" onClick={drop}>
          Drop
        </Button>
      </div>
      {showsLine && (
        <p className="line-clamp-3 font-mono text-xs wrap-anywhere text-faint [font-variant-ligatures:none]">
          {onOpen ? (
            <button type="button" className={`${placeLook} underline underline-offset-2`} onClick={onOpen}>
              <Revealed text={where} />
            </button>
          ) : (
            <span className={placeLook}>
              <Revealed text={where} />
            </span>
          )}
          {spot && <Revealed text={spot.code.trim()} />}
        </p>
      )}
      {kept ? (
        <TextArea
          aria-label={`Comment on ${where}`}
          maxLength={REVIEW_LIMITS.findingLength}
          value={draft ?? text}
          onChange={setDraft}
          onEnter={leave}
          onBlur={save}
        />
      ) : (
        <p className="wrap-anywhere whitespace-pre-wrap select-text">
          <Revealed text={text} />
        </p>
      )}
    </div>
  )
}
