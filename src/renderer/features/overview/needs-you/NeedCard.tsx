import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { isHalt } from '@shared/stage'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { DISMISS, sessionRemedies } from '@/features/agents/sessions/remedies'
import type { Remedy } from '@/features/agents/sessions/remedies'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { Output } from '@/ui/Output'
import { onKeys } from '@/ui/keys'
import { focusUnasked } from '@/ui/unasked-focus'
import { useAction } from '@/ui/use-action'
import { useRefreshed } from '@/ui/use-refreshed'
import { useSeen } from '@/ui/use-seen'
import type { Entry } from './entries'
import { NEEDS, taskRemedies } from './remedies'

interface Props {
  entry: Entry
  takesFocus: boolean
  /** Called before a remedy is tried, since the entry may be gone before that answers. */
  onChosen: () => void
}

/** What the command that failed has printed. */
function useOutput({ need, task, host, since }: Entry): string | undefined {
  const id = (need === 'failed-setup' && task?.setup?.sessionId) || ''
  const screen = useRefreshed(id, since, () => engineOf({ host }).call('terminal.read', { id })).value
  if (need === 'failed-start' || need === 'failed-pull') return task?.output
  if (need === 'failed-landing') return task?.landing?.output
  return need === 'failed-check' ? task?.checked?.output : screen?.text.trim()
}

/** A need that is no request, and the ways out of it. Key it by the entry's id, so that each has to be seen afresh. */
export function NeedCard({ entry, takesFocus, onChosen }: Props): ReactElement {
  const { need, reason, task, session } = entry
  const remedies: Remedy[] = task ? taskRemedies(task) : session ? sessionRemedies(session) : []
  const { isSeen, startAgain } = useSeen()
  const { run, isRunning, error } = useAction()
  const body = useRef<HTMLDivElement>(null)
  const output = useOutput(entry)
  const queue = ((isHalt(need) || need === 'over-budget') && session?.queue) || []

  useEffect(() => (takesFocus ? focusUnasked(() => body.current?.focus()) : undefined), [takesFocus])

  function choose(remedy: Remedy | undefined): void {
    if (!remedy) return
    if (!isSeen) return startAgain()
    onChosen()
    run(remedy.run)
  }
  const keys = onKeys({
    ...Object.fromEntries(remedies.map((remedy, index) => [index + 1, () => choose(remedy)])),
    Enter: () => choose(remedies.find(({ label }) => label !== DISMISS)),
  })

  return (
    <section
      aria-label="Need"
      className="flex min-h-0 flex-col phone:flex-1 phone:justify-between"
      onKeyDown={keys}
    >
      <div
        ref={body}
        tabIndex={0}
        className="flex min-h-12 flex-col gap-2.5 overflow-y-auto px-4 py-3 outline-none *:shrink-0"
      >
        <h2 className="text-base font-semibold">{NEEDS[need].name}</h2>
        {reason && <p className="wrap-anywhere text-soft select-text">{reason}</p>}
        {output && <Output text={output} className="max-h-72" />}
        {task?.lastReply && (need === 'cut-off' || need === 'over-budget' || need === 'paused-queue') && (
          <blockquote className="border-l-2 border-line-strong pl-3 wrap-anywhere text-faint select-text">
            {task.lastReply}
          </blockquote>
        )}
        {queue.length > 0 && (
          <div>
            <p className="mb-1 text-xs text-faint">
              {plural(queue.length, 'prompt')} in its queue, which {DISMISS} removes
            </p>
            <ol className="divide-y rounded-md border bg-panel">
              {queue.map(({ id, preview }) => (
                <li key={id} className="truncate px-3 py-1.5">
                  {preview}
                </li>
              ))}
            </ol>
          </div>
        )}
      </div>
      <div className="flex shrink-0 flex-col gap-2 px-4 pt-1 pb-3">
        {error && <Notice kind="error">{error}</Notice>}
        <div className="flex flex-wrap gap-1.5 phone:gap-2">
          {remedies.map((remedy, index) => (
            <Button
              key={remedy.label}
              look={index === 0 && remedy.label !== DISMISS ? 'primary' : 'plain'}
              aria-disabled={!isSeen || isRunning}
              className="phone:grow"
              onClick={() => choose(remedy)}
            >
              <kbd aria-hidden className="font-sans text-xs font-normal tabular-nums">
                {index + 1}
              </kbd>
              {remedy.label}
            </Button>
          ))}
        </div>
      </div>
    </section>
  )
}
