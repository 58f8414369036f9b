import { Eraser, FoldVertical, Square, SquareTerminal, X } from 'lucide-react'
import { memo, useEffect, useState } from 'react'
import type { ReactElement, RefObject } from 'react'
import { isAtWork } from '@shared/agents'
import type { ChatOptions } from '@shared/chat'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import { oneLine } from '@shared/text'
import { isMac } from '../../desktop'
import { InDoubt } from '../../engine/resending'
import type { Held } from '../../engine/store'
import { Button, IconButton } from '../../ui/Button'
import { Notice } from '../../ui/Notice'
import { Tooltip } from '../../ui/Tooltip'
import { attempt } from '../../ui/overlays'
import { Thumbnail } from '../Thumbnail'
import { can, clearConversation, compactConversation, interrupt, refusalOf, switchMode } from '../controls'
import { MessageField } from './MessageField'
import { SessionPickers } from './SessionPickers'
import { sendDraft } from './actions'
import { restoreImages, setImages, useAttachments } from './attachments'
import { useDrafts, useUnderWay } from './drafts'

const STEER_KEY = isMac ? '⌘Enter' : 'Ctrl+Enter'
const TOOLS = [
  { capability: 'compact', label: 'Compact conversation', Icon: FoldVertical, run: compactConversation },
  { capability: 'clear', label: 'Clear conversation', Icon: Eraser, run: clearConversation },
  { capability: 'switchMode', label: 'Switch to terminal', Icon: SquareTerminal, run: switchMode },
] as const

function Attachments({ id }: { id: string }): ReactElement | null {
  const images = useAttachments((all) => all[id])
  useEffect(() => attempt(() => restoreImages(id)), [id])
  if (!images?.length) return null
  return (
    <div className="flex gap-2 overflow-x-auto px-3 pt-3">
      {images.map((image, index) => (
        <div key={index} className="relative shrink-0">
          <Thumbnail name={`Attached image ${index + 1}`} {...image} />
          <IconButton
            label={`Remove image ${index + 1}`}
            className="absolute top-0.5 right-0.5 size-5! border bg-raised!"
            onClick={() => setImages(id, images.toSpliced(index, 1))}
          >
            <X />
          </IconButton>
        </div>
      ))}
    </div>
  )
}

interface Props {
  session: Held<Session>
  options: ChatOptions | undefined
  field: RefObject<HTMLTextAreaElement | null>
  onSend: () => void
}

export const Composer = memo(function Composer({ session, options, field, onSend }: Props): ReactElement {
  const { id, name, state, lock } = session
  const hasText = useDrafts((drafts) => Boolean(drafts[id]?.trim()))
  const hasMessage = useAttachments((all) => Boolean(all[id]?.length)) || hasText
  const [error, setError] = useState<string>()
  const underWay = useUnderWay((all) => all[id])
  const isBusy = isAtWork(session) || lock !== undefined
  const canSteer = lock === 'turn' && can(session, 'steer')
  const refusal = session.isStale
    ? 'Its machine is not connected.'
    : state === 'exited' || state === 'stopping'
      ? `${name} is not running. Resume it first.`
      : undefined

  function send(wantsToSteer: boolean): void {
    field.current?.focus()
    if (!hasMessage || session.isStale) return
    setError(undefined)
    onSend()
    sendDraft(session, wantsToSteer && canSteer).catch((problem: unknown) =>
      setError(`${problem instanceof InDoubt ? '' : 'Not sent. '}${messageOf(problem)}`),
    )
  }

  return (
    <div>
      {error && hasMessage && (
        <Notice kind="error" className="mx-2 mt-2">
          {error}
        </Notice>
      )}
      {underWay && (
        <Notice kind="warning" className="mx-2 mt-2">
          “{oneLine(underWay, 80)}” was on its way. It will arrive once, or come back here.
        </Notice>
      )}
      <Attachments id={id} />
      <MessageField
        session={session}
        field={field}
        placeholder={isBusy ? 'Queue a follow-up' : `Message ${name}, @ for a file`}
        onSend={send}
      />
      <div className="flex items-end gap-2 p-1.5">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-0.5 phone:flex-nowrap phone:*:min-w-11">
          {options && <SessionPickers session={session} options={options} focusAfter={field} />}
          {TOOLS.filter(({ capability }) => can(session, capability)).map(
            ({ capability, label, Icon, run }) => (
              <IconButton
                key={capability}
                label={label}
                refusal={refusalOf(session, capability)}
                className="@max-md:hidden"
                onClick={() => attempt(() => run(session))}
              >
                <Icon />
              </IconButton>
            ),
          )}
        </div>
        <div className="flex gap-1.5">
          {isBusy && lock !== 'changing' && (
            <Tooltip side="top" content={() => 'Stop this turn (Esc)'}>
              <Button
                onClick={() => {
                  field.current?.focus()
                  attempt(() => interrupt(session))
                }}
              >
                <Square className="size-2.5! fill-current" />
                Stop
              </Button>
            </Tooltip>
          )}
          {canSteer && hasMessage && (
            <Tooltip side="top" content={() => `Join the running turn (${STEER_KEY})`}>
              <Button onClick={() => send(true)}>Steer</Button>
            </Tooltip>
          )}
          {(!isBusy || hasMessage) && (
            <Tooltip
              side="top"
              content={() =>
                refusal ??
                (isBusy ? 'Send when this turn ends (Enter)' : 'Enter sends, Shift+Enter adds a line')
              }
            >
              <Button
                look="primary"
                aria-disabled={!hasMessage || refusal !== undefined}
                onClick={() => send(false)}
              >
                {isBusy ? 'Queue' : 'Send'}
              </Button>
            </Tooltip>
          )}
        </div>
      </div>
    </div>
  )
})
