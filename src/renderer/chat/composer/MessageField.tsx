import { File } from 'lucide-react'
import { useEffect, useId, useState } from 'react'
import type { KeyboardEvent, ReactElement, RefObject } from 'react'
import type { Session } from '@shared/model'
import { engineOf } from '../../engine/connection'
import type { Held } from '../../engine/store'
import { isSendKey } from '../../ui/keys'
import { attempt } from '../../ui/overlays'
import { useLoaded } from '../../ui/use-loaded'
import { addFiles } from './actions'
import { setDraft, useDrafts } from './drafts'
import { mentionAt, mentionOf } from './mentions'

const MOST_OFFERED = 8

interface Props {
  session: Held<Session>
  field: RefObject<HTMLTextAreaElement | null>
  placeholder: string
  onSend: (wantsToSteer: boolean) => void
}

/** The composer's text, with the list of files that follows an `@`. */
export function MessageField({ session, field, placeholder, onSend }: Props): ReactElement {
  const { id } = session
  const text = useDrafts((drafts) => drafts[id] ?? '')
  const listId = useId()
  /** Absent while no list is wanted. */
  const [caret, setCaret] = useState<number>()
  const [chosen, setChosen] = useState(0)
  const mention = caret === undefined ? undefined : mentionAt(text, caret)
  const { value: paths, error } = useLoaded(mention ? `@${mention.query}` : '', async () => {
    if (!mention) return []
    const found = await engineOf(session).call('sessions.findFiles', { id, query: mention.query })
    return found.paths.slice(0, MOST_OFFERED)
  })
  const offered = paths ?? []

  // Typing carries on at the end of a draft that was kept.
  useEffect(
    () => field.current?.setSelectionRange(field.current.value.length, field.current.value.length),
    [field],
  )

  function complete(path: string | undefined): void {
    if (!path || !mention || !field.current) return
    field.current.setRangeText(
      mentionOf(path),
      mention.start,
      mention.start + mention.query.length + 1,
      'end',
    )
    setDraft(id, field.current.value)
    setCaret(undefined)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, nativeEvent } = event
    if (nativeEvent.isComposing || shiftKey) return
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key]
    const isChoosing = mention && !error && paths?.length !== 0
    if (mention && key === 'Escape') setCaret(undefined)
    else if (offered.length > 0 && step !== undefined) setChosen((chosen + step) % offered.length)
    else if (isChoosing && (key === 'Enter' || key === 'Tab')) complete(offered[chosen])
    else if (isSendKey(event)) onSend(ctrlKey || metaKey)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div className="relative">
      {mention && (paths ?? error) && (
        <div className="floating absolute bottom-full left-0 mb-1.5 w-110 max-w-full p-1">
          {offered.length === 0 ? (
            <p className="p-2 text-faint">{error ?? 'No file matches.'}</p>
          ) : (
            <div id={listId} role="listbox" aria-label="Files">
              {offered.map((path, index) => (
                <div
                  key={path}
                  id={`${listId}-${index}`}
                  role="option"
                  aria-selected={index === chosen}
                  data-selected={index === chosen}
                  className="menu-item h-7"
                  onPointerMove={() => setChosen(index)}
                  onMouseDown={(event) => event.preventDefault()}
                  onClick={() => complete(path)}
                >
                  <File className="text-faint" />
                  <span className="truncate">{path}</span>
                </div>
              ))}
            </div>
          )}
        </div>
      )}
      <textarea
        ref={field}
        data-composer
        aria-label="Message"
        aria-controls={offered.length > 0 ? listId : undefined}
        aria-activedescendant={offered.length > 0 ? `${listId}-${chosen}` : undefined}
        placeholder={placeholder}
        className="block field-sizing-content max-h-[min(16rem,30cqh)] min-h-10 w-full resize-none px-3 pt-2.5 pb-1 text-base outline-none"
        value={text}
        onChange={({ target }) => {
          setDraft(id, target.value)
          setCaret(target.selectionStart)
          setChosen(0)
        }}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== caret && setCaret(undefined)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const { files, types } = event.clipboardData
          // An office program puts a picture of the copied text beside it.
          if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
          event.preventDefault()
          attempt(() => addFiles(session, [...files]))
        }}
      />
    </div>
  )
}
