import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Session } from '@shared/model'
import { useRequests } from '@/engine/requests'
import { shortPath, useSetting } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { panes } from '@/shell/layout/pane-controls'
import { Empty } from '@/ui/Empty'
import { desktop } from '@/ui/desktop'
import { attempt, useOverlays } from '@/ui/overlays'
import { isTouch, useIsPhone } from '@/ui/phone'
import { copySelection } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { PromptQueue } from '../queue/PromptQueue'
import { RequestCard } from '../requests/RequestCard'
import { LimitBar } from '../sessions/LimitBar'
import { SessionBar } from '../sessions/SessionBar'
import { Conversation } from './Conversation'
import { StatusLine } from './StatusLine'
import { Composer } from './composer/Composer'
import { addFiles } from './composer/actions'
import { setDraft } from './composer/drafts'
import { interrupt } from './controls'
import { WorkingFolder } from './items/paths'
import { IsStale } from './items/staleness'
import { RewoundBar } from './rewind/RewoundBar'
import { useConversation } from './use-conversation'
import { userParts } from './user-parts'

function NothingSaid({
  session: { state, name, cwd, host, detail },
}: {
  session: Held<Session>
}): ReactElement {
  if (state === 'starting')
    return (
      <Empty title={`Starting ${name}`} text={detail ?? 'What you send now goes to it once it is ready.'} />
    )
  if (state === 'waiting') return <Empty title={`${name} is waiting`} text={detail} />
  if (state === 'exited') return <Empty title="No messages" text={`Start ${name} again to talk to it.`} />
  return <Empty title={`What should ${name} do?`} text={`It works in ${shortPath(cwd, host)}.`} />
}

export function ChatPane({
  session,
  isFocused,
}: {
  session: Held<Session>
  isFocused: boolean
}): ReactElement {
  const { id, host } = session
  const { page, options, error, loadEarlier } = useConversation(id, host)
  const request = useRequests(({ requests }) =>
    requests.find(({ sessionId, kind }) => sessionId === id && kind !== 'attention'),
  )
  const waitingIds = useRequests(
    useShallow(({ requests }) =>
      requests.flatMap(({ sessionId, itemId }) => (sessionId === id && itemId) || []),
    ),
  )
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const fontSize = useSetting('fontSize') + (useIsPhone() ? 2 : 1)
  const root = useRef<HTMLDivElement>(null)
  const field = useRef<HTMLTextAreaElement>(null)
  const [findRequest, setFindRequest] = useState(0)
  const [endRequest, setEndRequest] = useState(0)
  const parts = useMemo(() => userParts(id, host), [id, host])
  const goToEnd = useCallback(() => setEndRequest((count) => count + 1), [])
  const items = useRef(page?.items)
  useEffect(() => void (items.current = page?.items), [page])
  const earlier = useCallback(
    () => items.current?.flatMap((item) => (item.kind === 'user' ? item.text : [])) ?? [],
    [],
  )
  // On a touch screen, the keyboard would cover the conversation.
  const focus = useCallback(() => (isTouch() ? undefined : field.current?.focus()), [])

  useLayoutEffect(() => {
    panes.set(id, {
      focus,
      size: () => undefined,
      copy: copySelection,
      async paste() {
        const text = await desktop.readClipboard()
        if (!field.current) return
        field.current.setRangeText(text, field.current.selectionStart, field.current.selectionEnd, 'end')
        setDraft(id, field.current.value)
        focus()
      },
      find: () => setFindRequest((count) => count + 1),
    })
    return () => void panes.delete(id)
  }, [id, focus])

  // A click into the pane keeps the keyboard where it landed.
  useEffect(() => {
    if (!isFocused || hasDialog || root.current?.contains(document.activeElement)) return undefined
    return focusUnasked(focus)
  }, [isFocused, hasDialog, focus])

  // A request that goes takes the keyboard with it.
  useEffect(() => {
    if (!request?.id) return undefined
    return () => {
      if (isFocused && document.activeElement === document.body) focus()
    }
  }, [request?.id, isFocused, focus])

  function onKeyDown({ key, target, ctrlKey, metaKey, nativeEvent }: KeyboardEvent): void {
    // A picker's list sends its keys through here as well.
    if (nativeEvent.isComposing || !root.current?.contains(target as Node)) return
    // A tooltip that happens to be open marks Esc as handled, so what needs the key stops it instead.
    // It is sent even when idle, since a turn may have begun that the window has not yet heard of.
    if (key === 'Escape') attempt(() => interrupt(session))
    const isReading = (target as Element).closest('[aria-label=Conversation]')
    if (isReading && /^\S$/u.test(key) && !ctrlKey && !metaKey) focus()
  }

  return (
    <div
      ref={root}
      data-chat={id}
      tabIndex={-1}
      className="@container-size relative flex h-full flex-col outline-none"
      onKeyDown={onKeyDown}
      onFocus={({ target }) => target === root.current && focus()}
      onDrop={({ dataTransfer }) => attempt(() => addFiles(session, [...dataTransfer.files]))}
    >
      <div className="flex min-h-0 flex-1 flex-col overflow-hidden" style={{ fontSize }}>
        {page?.items.length ? (
          <IsStale value={session.isStale ?? false}>
            <WorkingFolder value={session.cwd}>
              <Conversation
                items={page.items}
                loadEarlier={loadEarlier}
                parts={parts}
                endRequest={endRequest}
                waitingIds={waitingIds}
                findRequest={findRequest}
                onFindClosed={() => {
                  setFindRequest(0)
                  focus()
                }}
              />
            </WorkingFolder>
          </IsStale>
        ) : error ? (
          <Empty title="The conversation could not be read" text={error} />
        ) : (
          page && <NothingSaid session={session} />
        )}
      </div>
      <div className="flex max-h-[85cqh] shrink-0 flex-col px-2.5 pb-3">
        <div className="chat-column flex min-h-0 flex-col">
          {request && (
            <RequestCard
              key={request.id}
              request={request}
              className="max-h-[55cqh] overflow-hidden rounded-lg border border-warn/50"
            />
          )}
          <StatusLine session={session} />
          <div className="shrink-0 rounded-lg border border-line-strong bg-raised *:not-last:border-t-0 *:not-last:border-b *:first:rounded-t-[7px] has-[textarea:focus]:border-accent/60">
            {session.isStale && (
              <LostBar host={host} consequence="Nothing can be sent, and what you type is kept." />
            )}
            <SessionBar session={session} />
            <LimitBar session={session} />
            <RewoundBar session={session} />
            <PromptQueue session={session} />
            <Composer session={session} options={options} field={field} earlier={earlier} onSend={goToEnd} />
          </div>
        </div>
      </div>
    </div>
  )
}
