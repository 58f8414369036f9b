import { CaseSensitive, Regex, WholeWord } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'

const OPTIONS = [
  ['matchCase', 'Match case', CaseSensitive],
  ['wholeWord', 'Whole words', WholeWord],
  ['regex', 'Regular expression', Regex],
] as const

export type Wanted = { query: string } & Partial<Record<(typeof OPTIONS)[number][0], boolean>>

export function SearchOptions({
  wanted,
  onChange,
}: {
  wanted: Wanted
  onChange: (wanted: Wanted) => void
}): ReactElement {
  return (
    <>
      {OPTIONS.map(([option, label, Icon]) => (
        <IconButton
          key={option}
          label={label}
          aria-pressed={Boolean(wanted[option])}
          className="aria-pressed:bg-accent/12 aria-pressed:text-accent"
          onClick={() => onChange({ ...wanted, [option]: !wanted[option] })}
        >
          <Icon />
        </IconButton>
      ))}
    </>
  )
}
