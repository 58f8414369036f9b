import { clsx } from 'clsx'
import type { ComponentProps, ReactElement } from 'react'
import type { CommandId } from '@shared/commands'
import { Shortcut } from './Shortcut'
import { Tooltip } from './Tooltip'

const LOOKS = {
  primary: 'bg-accent-fill text-on-accent enabled:hover:brightness-110 focus-visible:outline-offset-2',
  plain: 'border border-line-strong bg-raised enabled:hover:bg-hover',
  quiet: 'text-soft enabled:hover:bg-selected enabled:hover:text-ink',
  danger: 'border border-bad/40 bg-bad/8 text-bad enabled:hover:bg-bad/15',
}

type ButtonProps = ComponentProps<'button'>

export function Button({
  look = 'plain',
  className,
  ...given
}: ButtonProps & {
  look?: keyof typeof LOOKS
  /** A tooltip, for one whose word may be out of sight. */
  tip?: string
  /** Whose keys the tooltip shows. */
  command?: CommandId
  /** Disables it, and says why. */ refusal?: string
}): ReactElement {
  const { refusal, tip, command, ...props } = given
  const base =
    'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap disabled:opacity-50 aria-disabled:opacity-50'
  const button = (
    <button
      type="button"
      className={clsx(base, LOOKS[look], className)}
      {...props}
      {...(refusal && { 'aria-disabled': true, onClick: undefined })}
    />
  )
  // Wrapped even while there is none, so that it keeps the keyboard when one comes.
  return 'refusal' in given || tip ? (
    <Tooltip
      isOff={!refusal && !tip}
      content={() =>
        refusal || (
          <>
            {tip} {command && <Shortcut command={command} />}
          </>
        )
      }
    >
      {button}
    </Tooltip>
  ) : (
    button
  )
}

export function IconButton({
  label,
  hint,
  command,
  refusal,
  onClick,
  className,
  ...props
}: ButtonProps & {
  label: string
  hint?: string
  /** Whose keys the tooltip shows. */
  command?: CommandId
  /** Disables it, and says why. */ refusal?: string
}): ReactElement {
  const base =
    'inline-flex size-6 shrink-0 items-center justify-center rounded-md text-faint hover:bg-selected hover:text-ink aria-disabled:opacity-50'
  return (
    <Tooltip
      content={() => (
        <>
          {label} {hint && <span className="ml-1 text-faint">{hint}</span>}
          {command && <Shortcut command={command} />}
          {refusal && <p className="text-faint">{refusal}</p>}
        </>
      )}
    >
      <button
        type="button"
        aria-label={label}
        aria-disabled={refusal ? true : undefined}
        onClick={refusal ? undefined : onClick}
        className={clsx(base, className)}
        {...props}
      />
    </Tooltip>
  )
}
