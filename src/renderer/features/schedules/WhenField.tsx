import { CalendarClock, Globe } from 'lucide-react'
import { useId } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { localTimeZone } from '@shared/cron'
import { Checkbox } from '@/ui/Checkbox'
import { Picker } from '@/ui/Picker'
import { NextRuns, zoneName } from './NextRuns'
import type { Form, Reading } from './form'

const EXAMPLES = [
  'Every hour',
  'Every day at 02:00',
  'Every weekday at 09:00',
  'Every Monday at 09:00',
  'Every 30 minutes from 09:00 to 17:00 on weekdays',
  'Every month on the 1st at 09:00',
]

interface Props {
  form: Form
  reading: Reading
  onChange: (changes: Partial<Form>) => void
  onKeyDown: (event: KeyboardEvent) => void
}

export function WhenField({ form, reading, onChange, onKeyDown }: Props): ReactElement {
  const { when, timeZone, makesUp } = form
  const readingId = useId()
  const zones = new Set([localTimeZone(), timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])
  return (
    <div className="mt-2 flex flex-col gap-2.5 border-t pt-4">
      <div className="flex flex-wrap items-center gap-1.5">
        <input
          aria-label="When"
          aria-describedby={readingId}
          aria-invalid={'problem' in reading}
          placeholder="Every weekday at 9, or a cron expression"
          maxLength={200}
          spellCheck={false}
          className="field w-auto min-w-0 grow basis-64"
          value={when}
          onChange={({ target }) => onChange({ when: target.value })}
          onKeyDown={onKeyDown}
        />
        <Picker
          label="Examples"
          placeholder="Examples"
          icon={<CalendarClock />}
          choices={EXAMPLES.map((value) => ({ value, label: value }))}
          onChange={(chosen) => onChange({ when: chosen })}
        />
        <Picker
          label="Time zone"
          icon={<Globe />}
          value={timeZone}
          choices={[...zones].map((value) => ({
            value,
            label: zoneName(value),
            note: value === localTimeZone() ? 'yours' : undefined,
          }))}
          onChange={(chosen) => onChange({ timeZone: chosen })}
        />
      </div>
      {/* Of one height, so that nothing jumps while a word is half typed. */}
      <div id={readingId} className="flex min-h-17 flex-col gap-2">
        {'problem' in reading ? (
          <p className="text-xs wrap-anywhere text-warn">{reading.problem}</p>
        ) : (
          <>
            <p className="text-xs text-soft">
              {reading.words} <code className="ml-1.5 font-mono text-faint">{reading.cron}</code>
            </p>
            <NextRuns runs={reading.runs} timeZone={timeZone} />
          </>
        )}
      </div>
      <Checkbox isOn={makesUp} onChange={(isOn) => onChange({ makesUp: isOn })}>
        Make up a missed run, once
      </Checkbox>
    </div>
  )
}
