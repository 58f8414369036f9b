import type { ReactElement } from 'react'
import type { Budget, Spent } from '@shared/budget'
import { inTime, inTokens, parseMinutes, parseTokens, unlessEmpty } from '@shared/budget-text'

export type BudgetText = Record<keyof Budget, string>

/** A number that the short form would round is written out. */
const exactly = (tokens: number): string =>
  tokens < 1e11 && parseTokens(inTokens(tokens)) === tokens ? inTokens(tokens) : tokens.toLocaleString('en')

export const textOf = ({ tokens, minutes }: Budget = {}): BudgetText => ({
  tokens: tokens ? exactly(tokens) : '',
  minutes: minutes ? inTime(minutes) : '',
})

/** It throws a sentence for what cannot be read. */
export const budgetIn = ({ tokens, minutes }: BudgetText): Budget | undefined =>
  unlessEmpty({
    tokens: tokens.trim() ? parseTokens(tokens) : undefined,
    minutes: minutes.trim() ? parseMinutes(minutes) : undefined,
  })

interface Props {
  text: BudgetText
  spent?: Spent
  onChange: (text: BudgetText) => void
}

export function BudgetFields({ text, spent, onChange }: Props): ReactElement {
  const fields = [
    ['tokens', 'Tokens', '500k, 2M', spent && inTokens(spent.tokens)],
    ['minutes', 'Time at work', '45m, 2h', spent && inTime(spent.ms / 60_000)],
  ] as const
  return (
    <div className="grid grid-cols-2 gap-3">
      {fields.map(([key, label, examples, used]) => (
        <label key={key} className="flex min-w-0 flex-col gap-1">
          <span className="text-soft">{label}</span>
          <input
            aria-label={label}
            className="field tabular-nums"
            placeholder="No limit"
            maxLength={40}
            autoComplete="off"
            spellCheck={false}
            value={text[key]}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => onChange({ ...text, [key]: target.value })}
          />
          <span className="text-xs text-faint tabular-nums">
            {used ? `${used} used` : `Such as ${examples}`}
          </span>
        </label>
      ))}
    </div>
  )
}
