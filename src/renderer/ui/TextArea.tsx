import { clsx } from 'clsx'
import type { ComponentProps, ReactElement } from 'react'
import { isSendKey } from './keys'

interface Props extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  onChange: (text: string) => void
  /** Without it, Enter submits the form. Shift+Enter adds a line. */
  onEnter?: () => void
}

/** A field that grows with its text. */
export function TextArea({ onChange, onEnter, className, ...props }: Props): ReactElement {
  return (
    <textarea
      {...props}
      className={clsx('field field-sizing-content h-auto max-h-80 shrink-0 resize-none py-1.5', className)}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={(event) => {
        if (!isSendKey(event)) return
        event.preventDefault()
        if (onEnter) onEnter()
        else event.currentTarget.form?.requestSubmit()
      }}
    />
  )
}
