import { MessageSquarePlus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeLines } from '@shared/diff-lines'
import { capitalised, plural } from '@shared/text'
import { Button, IconButton } from '../Button'
import type { ShownLine } from './context'

interface Props {
  lines: ShownLine[]
  onComment: () => void
  onClear: () => void
}

function describe(lines: ShownLine[]): string {
  const [first, last] = [lines[0]?.after, lines.at(-1)?.after]
  return first && last
    ? capitalised(describeLines(first, last))
    : plural(lines.filter(({ gap }) => !gap).length, 'line')
}

/** What to do with the selected lines. On a touch screen it is the way to comment. */
export function SelectionBar({ lines, onComment, onClear }: Props): ReactElement {
  return (
    <div
      role="toolbar"
      aria-label="Selected lines"
      className="floating absolute bottom-2 left-1/2 z-20! flex w-max max-w-[calc(100%-1rem)] -translate-x-1/2 items-center gap-2 py-1 pr-1 pl-3"
    >
      <p role="status" className="min-w-0 text-xs">
        {describe(lines)}
        {lines.length === 1 && <span className="block truncate text-faint">Tap another for more</span>}
      </p>
      <Button look="primary" onClick={onComment}>
        <MessageSquarePlus className="phone:hidden" />
        Comment
      </Button>
      <IconButton label="Clear the selection" hint="Esc" onClick={onClear}>
        <X />
      </IconButton>
    </div>
  )
}
