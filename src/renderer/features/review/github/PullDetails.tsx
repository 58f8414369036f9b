import { ExternalLink } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { isOpenableLink } from '@shared/desktop'
import type { PullDetails as Details } from '@shared/review'
import { IconButton } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { StateIcon } from '@/ui/StateIcon'
import { desktop } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { CHECKS } from './describe'

const CHECK_WORDS = { pending: 'running', passing: 'passed', failing: 'failed' }

export function LinkButton({ label, url = '' }: { label: string; url?: string }): ReactElement | null {
  if (!isOpenableLink(url)) return null
  return (
    <IconButton label={label} onClick={() => attempt(() => desktop.openLink(url))}>
      <ExternalLink />
    </IconButton>
  )
}

function Part({
  title,
  action,
  children,
}: {
  title: string
  action: ReactNode
  children: ReactElement[]
}): ReactElement {
  return (
    <section aria-label={title} className="border-b py-2 pr-2 pl-3 last:border-b-0">
      <div className="mb-1 flex h-7 items-center justify-between">
        <h3 className="font-medium">{title}</h3>
        {action}
      </div>
      {children.length > 0 ? <ul>{children}</ul> : <p className="pb-1 text-faint">None.</p>}
    </section>
  )
}

interface Props extends Details {
  heldIds: string[]
  checksAction: ReactNode
  commentsAction: ReactNode
}

export function PullDetails({
  checks,
  comments,
  heldIds,
  checksAction,
  commentsAction,
}: Props): ReactElement {
  return (
    <div
      role="group"
      aria-label="Checks and comments"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto"
    >
      <Part title="Checks" action={checksAction}>
        {checks.map(({ name, state, url }, index) => (
          <li key={index} className="flex h-7 items-center gap-2">
            <StateIcon look={CHECKS[state].look} />
            <span className="truncate">{name}</span>
            <span className="mr-auto text-xs text-faint">{CHECK_WORDS[state]}</span>
            <LinkButton label={`Open ${name}`} url={url} />
          </li>
        ))}
      </Part>
      <Part title="Reviews and comments" action={commentsAction}>
        {comments.map(({ id = '', author, body, verdict, path, line }, index) => (
          <li key={index} className="mb-2 rounded-md border px-3 py-2 wrap-anywhere select-text">
            <p className="text-xs text-faint">
              <span className="mr-1.5 font-medium text-ink">{author}</span>
              {path ? <span className="font-mono">{line ? `${path}:${line}` : path}</span> : verdict}
              {heldIds.includes(id) && <span className="float-right text-warn">Held</span>}
            </p>
            {body && (
              <p className="mt-1 whitespace-pre-wrap">
                <Revealed text={body.replaceAll('\r\n', '\n')} />
              </p>
            )}
          </li>
        ))}
      </Part>
    </div>
  )
}
