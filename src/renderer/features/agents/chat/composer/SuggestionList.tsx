import { File } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import type { Suggestion, Suggestions } from './suggestions'

interface Props extends Omit<Suggestions, 'start'> {
  id: string
  chosen: number
  onPoint: (index: number) => void
  onChoose: (suggestion: Suggestion) => void
}

export function SuggestionList({ id, kind, all, error, chosen, onPoint, onChoose }: Props): ReactElement {
  const list = useRef<HTMLDivElement>(null)
  useEffect(() => {
    list.current?.children[chosen]?.scrollIntoView({ block: 'nearest' })
  }, [chosen])
  if (!all?.length) {
    const nothing = kind === 'Files' ? 'No file matches.' : 'No command matches.'
    return <p className="p-2 text-faint">{error ?? (all ? nothing : 'Asking the agent for its commands…')}</p>
  }
  return (
    <div ref={list} id={id} role="listbox" aria-label={kind} tabIndex={0} className="overflow-y-auto">
      {all.map((suggestion, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === chosen}
          data-selected={index === chosen}
          className="menu-item h-7 whitespace-nowrap"
          title={suggestion.description}
          onPointerMove={() => onPoint(index)}
          onClick={() => onChoose(suggestion)}
        >
          {kind === 'Files' && <File className="text-faint" />}
          <span className="max-w-full shrink-0 truncate">{suggestion.name}</span>
          {suggestion.argumentHint && (
            <span className="max-w-40 shrink-0 truncate text-xs text-soft phone:hidden">
              {suggestion.argumentHint}
            </span>
          )}
          <span className="truncate text-xs text-faint">{suggestion.description}</span>
        </div>
      ))}
    </div>
  )
}
