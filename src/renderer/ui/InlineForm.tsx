import type { FormEvent, ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { Notice } from './Notice'
import { useAction } from './use-action'

export function Field({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <label className="flex flex-1 flex-col gap-1">
      <span className="text-xs font-medium text-soft">{label}</span>
      {children}
    </label>
  )
}

interface Props {
  action: string
  /** Gets a way to read each field by its name. */
  onSave: (text: (name: string) => string) => Promise<void>
  onCancel: () => void
  children: ReactNode
}

/** A form that takes the place of a settings page. */
export function InlineForm({ action, onSave, onCancel, children }: Props): ReactElement {
  const { run, error } = useAction()

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    run(async () => onSave((name) => (form.get(name) as string).trim()))
  }

  return (
    <form className="flex flex-col gap-3 py-4" onSubmit={submit}>
      {children}
      {error && <Notice kind="error">{error}</Notice>}
      <div className="flex justify-end gap-2">
        <Button look="quiet" onClick={onCancel}>
          Cancel
        </Button>
        <Button look="primary" type="submit">
          {action}
        </Button>
      </div>
    </form>
  )
}
