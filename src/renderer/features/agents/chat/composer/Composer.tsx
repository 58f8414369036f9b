import { Eraser, FoldVertical, Square, SquareTerminal } from 'lucide-react'
import { memo, useState } from 'react'
import type { ComponentProps, ReactElement, RefObject } from 'react'
import { isAtWork } from '@shared/agents'
import type { ChatOptions } from '@shared/chat'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import { oneLine } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { InDoubt } from '@/engine/resending'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { Tooltip } from '@/ui/Tooltip'
import { isMac } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { can, clearConversation, compactConversation, interrupt, refusalOf, switchMode } from '../controls'
import { AttachedImages } from './AttachedImages'
import { MessageField } from './MessageField'
import { SessionPickers } from './SessionPickers'
import { addFiles, sendDraft } from './actions'
import { useAttachments } from './attachments'
import { setDraft, useDrafts, useUnderWay } from './drafts'

const STEER_KEY = isMac ? '⌘Enter' : 'Ctrl+Enter'
const TOOLS = [
  {
    capability: 'compact',
    word: 'Compact',
    label: 'Compact conversation',
    tip: 'Summarise the conversation to free its context',
    Icon: FoldVertical,
    run: compactConversation,
  },
  {
    capability: 'clear',
    word: 'Clear',
    label: 'Clear conversation',
    tip: 'Start a new conversation',
    Icon: Eraser,
    run: clearConversation,
  },
  {
    capability: 'switchMode',
    word: 'Switch to terminal',
    label: 'Switch to terminal',
    tip: 'Go on in the agent’s own screen',
    Icon: SquareTerminal,
    run: switchMode,
  },
] as const

interface Props {
  session: Held<Session>
  options: ChatOptions | undefined
  field: RefObject<HTMLTextAreaElement | null>
  /** The prompts of this conversation, oldest first. */
  earlier: () => string[]
  onSend: () => void
}

/** Apart from the rest, so that a key draws only this again. */
function DraftField({
  session,
  ...rest
}: Pick<ComponentProps<typeof MessageField>, 'field' | 'earlier' | 'placeholder' | 'onSend'> & {
  session: Held<Session>
}): ReactElement {
  const { id } = session
  const text = useDrafts((drafts) => drafts[id] ?? '')
  return (
    <MessageField
      {...rest}
      data-composer
      aria-label="Message"
      className="block field-sizing-content max-h-[min(16rem,30cqh)] min-h-10 phone:min-h-11 w-full resize-none px-3 pt-2.5 pb-1 outline-none"
      text={text}
      listSide="top"
      sources={{
        key: id,
        findFiles: async (query) => (await engineOf(session).call('sessions.findFiles', { id, query })).paths,
        listCommands: async () => (await engineOf(session).call('chat.commands', { id })).commands,
      }}
      onText={(next) => setDraft(id, next)}
      onFiles={(files) => attempt(() => addFiles(session, files))}
    />
  )
}

export const Composer = memo(function Composer({
  session,
  options,
  field,
  earlier,
  onSend,
}: Props): ReactElement {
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
      <AttachedImages id={id} className="px-3 pt-3" />
      <DraftField
        session={session}
        field={field}
        earlier={earlier}
        placeholder={isBusy ? 'Queue a follow-up' : `Message ${name}, @ for a file, / for a command`}
        onSend={({ ctrlKey, metaKey }) => send(ctrlKey || metaKey)}
      />
      <div className="flex items-end gap-2 p-1.5 phone:flex-wrap phone:justify-end phone:gap-y-0">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-0.5 phone:flex-auto">
          {options && <SessionPickers session={session} options={options} focusAfter={field} />}
          {TOOLS.filter(({ capability }) => can(session, capability)).map(
            ({ capability, word, label, tip, Icon, run }) => {
              const whyNot = refusalOf(session, capability)
              return (
                <Tooltip key={capability} side="top" content={() => whyNot ?? tip}>
                  <Button
                    look="quiet"
                    aria-label={label}
                    aria-disabled={whyNot !== undefined}
                    className="px-1.5! text-xs font-normal! @max-md:hidden"
                    onClick={() => !whyNot && attempt(() => run(session))}
                  >
                    <Icon className="text-faint" />
                    {word}
                  </Button>
                </Tooltip>
              )
            },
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
