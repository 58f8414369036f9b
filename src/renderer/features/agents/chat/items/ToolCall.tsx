import { clsx } from 'clsx'
import { use } from 'react'
import type { ReactElement } from 'react'
import type { ChatItem, ToolStatus } from '@shared/chat'
import { oneLine } from '@shared/text'
import { WORDS } from '@/engine/session-look'
import { Revealed } from '@/ui/Revealed'
import { StateIcon, TONES } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'
import { DiffView } from '@/ui/diff/DiffView'
import { WithFileLinks } from '@/ui/markdown/file-links'
import { Fold } from './Fold'
import type { Folding } from './Fold'
import { WorkingFolder, withRelativePaths } from './paths'
import { IsStale } from './staleness'

const DIFF_LINES_AT_FIRST = 40
const OPEN_WITH_FILES = 3
const STATUSES: Record<ToolStatus, { look: Look; word: string }> = {
  running: { look: 'busy', word: 'In progress' },
  done: { look: 'done', word: 'Done' },
  failed: { look: 'failed', word: 'Failed' },
  denied: { look: 'unknown', word: 'Denied' },
  stopped: { look: 'interrupted', word: 'No result reported' },
}
const WAITING = { look: 'waiting', word: 'Waiting for you' } as const
const STALE = { look: 'stale', word: WORDS.stale } as const

const withoutColours = (output: string): string => output.replace(/\x1b\[[\d;?]*[A-Za-z]/g, '').trimEnd()

export function ToolCall({
  item,
  isOpen,
  isWaiting,
  onToggle,
}: Folding & { item: Extract<ChatItem, { kind: 'tool' }>; isWaiting?: boolean }): ReactElement {
  const { title, command, input, diffs = [], output, status } = withRelativePaths(item, use(WorkingFolder))
  const isOpenAtFirst = diffs.length > 0 && diffs.length <= OPEN_WITH_FILES
  const whileRunning = use(IsStale) ? STALE : isWaiting ? WAITING : STATUSES.running
  const { look, word } = status === 'running' ? whileRunning : STATUSES[status]
  const asked = command ?? input
  const summary = (
    <>
      <StateIcon look={look} />
      <span className={clsx('truncate', command && 'max-w-1/2 shrink-0')}>{oneLine(title, 200)}</span>
      {command && <code className="truncate text-xs text-faint">{oneLine(command, 200)}</code>}
      <span className={status === 'done' ? 'sr-only' : `shrink-0 text-xs phone:sr-only ${TONES[look]}`}>
        {word}
      </span>
    </>
  )
  return (
    <Fold summary={summary} isOpen={isOpen ?? isOpenAtFirst} onToggle={onToggle}>
      {(asked || output || diffs.length > 0) && (
        <>
          {asked && (
            <pre tabIndex={0} className="verbatim max-h-60 overflow-y-auto">
              <Revealed text={asked} />
            </pre>
          )}
          {diffs.map((diff, index) => (
            <DiffView key={index} {...diff} linesAtFirst={DIFF_LINES_AT_FIRST} />
          ))}
          {output && (
            // Reversed, so that it starts at its end and follows what is added.
            <div tabIndex={0} className="verbatim flex max-h-60 flex-col-reverse overflow-y-auto text-soft">
              <samp>
                <WithFileLinks text={withoutColours(output)} />
              </samp>
            </div>
          )}
        </>
      )}
    </Fold>
  )
}
