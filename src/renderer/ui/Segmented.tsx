import { ToggleGroup } from 'radix-ui'
import type { ReactElement } from 'react'

interface Props<Value extends string> {
  label: string
  /** The values, or the name of each. */
  choices: Value[] | Record<Value, string>
  value: Value
  onChange: (value: Value) => void
}

export function Segmented<Value extends string>({
  label,
  choices,
  value,
  onChange,
}: Props<Value>): ReactElement {
  const named = Array.isArray(choices)
    ? choices.map((own): [string, string] => [own, own])
    : Object.entries<string>(choices)
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next: Value) => next && onChange(next)}
      className="segmented w-fit max-w-full shrink-0 whitespace-nowrap phone:*:shrink-0 phone:*:px-1.5 phone:*:text-xs"
    >
      {named.map(([key, name]) => (
        <ToggleGroup.Item key={key} value={key}>
          {name}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}
