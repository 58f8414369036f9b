import { Trash2 } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { TextArea } from '@/ui/TextArea'
import { isTouch } from '@/ui/phone'
import { commentsOf, editComment, removeComments, useComments } from './comment-store'
import { describePlace, placeOf } from './comments'
import type { Place } from './comments'

interface Props {
  taskId: string
  id: string
  /** Nothing while it is being looked for. */
  place: Place | undefined
  /** For a comment that is not under its line. */
  showsLine: boolean
  /** Given while it is new, and takes the keyboard. */
  onBegun?: () => void
}

/** A comment is its own editor. One that is left empty goes away. */
export function CommentCard({ taskId, id, place, showsLine, onBegun }: Props): ReactElement | null {
  const comment = useComments((all) => commentsOf(taskId, all).find(({ spot }) => spot.id === id))
  const field = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    if (!onBegun) return
    onBegun()
    field.current?.focus()
  }, [onBegun])
  if (!comment) return null
  const { spot, text } = comment
  const where = describePlace(spot, place ?? placeOf(spot))
  const diff = (): HTMLElement | null | undefined => field.current?.closest<HTMLElement>('[data-diff]')

  return (
    <div className="flex min-w-0 flex-col gap-1" onKeyDown={({ key }) => key === 'Escape' && diff()?.focus()}>
      {showsLine && (
        <p className="line-clamp-3 wrap-anywhere font-mono text-xs text-faint [font-variant-ligatures:none]">
          <span className={`mr-2 ${place === 'outdated' ? 'text-warn' : 'text-ink'}`}>{where}</span>
          <Revealed
            text={spot.start ? `${spot.start.code.trim()} … ${spot.code.trim()}` : spot.code.trim()}
          />
        </p>
      )}
      {!showsLine && spot.start && (
        <p className="truncate text-xs text-faint">{where.slice(spot.path.lastIndexOf('/') + 1)}</p>
      )}
      <div className="flex items-start gap-1">
        <TextArea
          ref={field}
          aria-label={`Comment on ${where}`}
          placeholder={`Tell the agent what to change.${isTouch() ? '' : ' Enter keeps it.'}`}
          className="flex-1 font-sans"
          value={text}
          onChange={(edited) => editComment(taskId, id, edited)}
          onEnter={() => (diff() ? diff()?.focus() : field.current?.form?.requestSubmit())}
          onBlur={() => text.trim() || !document.hasFocus() || removeComments(taskId, [id])}
        />
        <IconButton
          label="Delete comment"
          className="mt-1"
          onClick={() => {
            diff()?.focus()
            removeComments(taskId, [id])
          }}
        >
          <Trash2 />
        </IconButton>
      </div>
    </div>
  )
}
