import { clsx } from 'clsx'
import { Switch } from 'radix-ui'
import { useEffect, useEffectEvent, useId, useRef, useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { messageOf } from '@shared/errors'
import { attempt, toastFailure } from '@/ui/overlays'

export function Row({
  label,
  help,
  problem,
  children,
}: {
  label: string
  help?: ReactNode
  /** Why the setting has no effect. */
  problem?: string
  children: ReactNode
}): ReactElement {
  return (
    <div data-setting={label} className="flex items-center gap-6 border-b py-3 last:border-b-0">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{label}</p>
        {help && <p className="mt-0.5 text-xs text-faint">{help}</p>}
        {problem && (
          <p role="alert" className="mt-1 text-xs wrap-anywhere text-warn">
            {problem}
          </p>
        )}
      </div>
      <div className="flex max-w-3/5 shrink-0 justify-end has-[.field:not(.text-right)]:w-[min(15rem,50%)]">
        {children}
      </div>
    </div>
  )
}

interface TextProps {
  label: string
  value: string
  placeholder?: string
  /** More than one makes it a text area. */
  rows?: number
  className?: string
  onSave: (text: string) => Promise<unknown>
}

/** The engine starts with the setting's key, which the field stands for. */
const besideField = (message: string): string =>
  message.replace(/^[\w.]+: (.)/, (_, first: string) => first.toUpperCase())

/** Saves on Enter, on leaving the field, and when its dialog closes. */
export function SavedText({
  label,
  value,
  placeholder,
  rows = 1,
  className,
  onSave,
}: TextProps): ReactElement {
  const [edited, setEdited] = useState<string>()

  const [problem, setProblem] = useState<string>()
  const problemId = useId()
  const isShown = useRef(true)

  function save(): void {
    if (edited === undefined || edited === value) return
    void (async () => onSave(edited.trim()))().then(
      () => setEdited((now) => (now === edited ? undefined : now)),
      (error: unknown) =>
        isShown.current
          ? setProblem(besideField(messageOf(error)))
          : toastFailure(error, `${label} was not saved. ${besideField(messageOf(error))}`),
    )
  }
  const saveOnClose = useEffectEvent(save)
  useEffect(() => {
    isShown.current = true
    return () => {
      isShown.current = false
      saveOnClose()
    }
  }, [])

  const shared = {
    'aria-label': label,
    'aria-invalid': problem !== undefined,
    'aria-describedby': problem && problemId,
    value: edited ?? value,
    placeholder,
    onBlur: save,
    onChange({ target }: { target: { value: string } }): void {
      setEdited(target.value)
      setProblem(undefined)
    },
  }
  return (
    <div className="flex w-full min-w-0 flex-col items-end gap-1">
      {rows > 1 ? (
        <textarea
          {...shared}
          rows={rows}
          className={clsx('field h-auto resize-none py-1.5 font-mono text-xs', className)}
        />
      ) : (
        <input
          {...shared}
          className={clsx('field', className)}
          onKeyDown={({ key }) => key === 'Enter' && save()}
        />
      )}
      {problem && (
        <p id={problemId} role="alert" className="self-stretch text-xs wrap-anywhere text-bad">
          {problem}
        </p>
      )}
    </div>
  )
}

export function Toggle({
  label,
  isOn,
  onSave,
}: {
  label: string
  isOn: boolean
  onSave: (isOn: boolean) => Promise<unknown>
}): ReactElement {
  return (
    <Switch.Root
      aria-label={label}
      checked={isOn}
      onCheckedChange={(next) => attempt(() => onSave(next))}
      className="h-4.5 w-8 rounded-full bg-line-strong p-0.5 outline-offset-2 data-[state=checked]:bg-accent-fill"
    >
      <Switch.Thumb className="block size-3.5 rounded-full bg-on-accent data-[state=checked]:translate-x-3.5" />
    </Switch.Root>
  )
}
