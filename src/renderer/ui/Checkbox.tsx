import type { ReactElement, ReactNode } from 'react'

interface Props {
  isOn: boolean
  onChange: (isOn: boolean) => void
  children: ReactNode
}

export function Checkbox({ isOn, onChange, children }: Props): ReactElement {
  return (
    <label className="flex items-center gap-2">
      <input
        type="checkbox"
        className="accent-accent-fill"
        checked={isOn}
        onChange={({ target }) => onChange(target.checked)}
      />
      {children}
    </label>
  )
}
