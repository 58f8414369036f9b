import { CornerDownLeft } from 'lucide-react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { When } from '@shared/backlog'
import { chordLabel } from '@shared/chords'
import { plural } from '@shared/text'
import { Button } from '@/ui/Button'
import { Tooltip } from '@/ui/Tooltip'
import { desktop } from '@/ui/desktop'
import type { Plan } from './plan'
import type { TrustAnswer } from './use-start'

const WORDS: Record<When, { verb: string; underWay: string }> = {
  now: { verb: 'Start', underWay: 'Starting…' },
  queued: { verb: 'Queue', underWay: 'Queuing…' },
  held: { verb: 'Hold', underWay: 'Holding…' },
}

const LATER = {
  held: { chord: 'Alt+Shift+Enter', help: 'It waits in the backlog until you release it.' },
  queued: {
    chord: 'Alt+Enter',
    help: 'It starts by itself when a slot is free. Unless it is sandboxed, its agent stops for approvals.',
  },
}

export const queueKeys = (): string => chordLabel(LATER.queued.chord, desktop.platform)

export function laterFor({ key, altKey, shiftKey, nativeEvent }: KeyboardEvent): When | undefined {
  if (key !== 'Enter' || !altKey || nativeEvent.isComposing) return undefined
  return shiftKey ? 'held' : 'queued'
}

interface Props {
  plan: Plan
  /** What is on its way. */
  running?: When
  /** What waits for `muster.json` to be trusted. */
  heldUp?: When
  onStart: (when: When, answer?: TrustAnswer) => void
}

export function StartButtons({ plan, running, heldUp, onStart }: Props): ReactElement {
  const { rivals, batch, usualWhen } = plan
  const when = heldUp ?? usualWhen
  const { verb, underWay } = WORDS[when]
  const what = batch ? plural(batch.items.length, 'task') : rivals.length > 0 ? 'race' : 'task'
  const others = (['held', 'queued'] as const).filter((one) => one !== when && !heldUp && rivals.length === 0)
  return (
    <>
      {others.map((other) => (
        <Tooltip
          key={other}
          side="top"
          content={() => (
            <>
              {LATER[other].help}{' '}
              <span className="text-faint">{chordLabel(LATER[other].chord, desktop.platform)}</span>
            </>
          )}
        >
          <Button
            aria-keyshortcuts={LATER[other].chord}
            aria-busy={running === other}
            onClick={() => onStart(other)}
          >
            {running === other ? WORDS[other].underWay : WORDS[other].verb}
          </Button>
        </Tooltip>
      ))}
      {heldUp && <Button onClick={() => onStart(when, 'skip')}>{verb} without set-up</Button>}
      <Button look="primary" aria-busy={running === when} onClick={() => onStart(when, heldUp && 'trust')}>
        {running === when ? underWay : heldUp ? `Trust and ${verb.toLowerCase()}` : `${verb} ${what}`}
        {!heldUp && <CornerDownLeft />}
      </Button>
    </>
  )
}
