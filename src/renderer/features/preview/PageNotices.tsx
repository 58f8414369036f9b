import { Info, X } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { isWebAddress } from '@shared/preview'
import type { PageState } from '@shared/preview'
import type { Listener } from '@shared/preview-contract'
import { oneLine } from '@shared/text'
import { Button, IconButton } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { asOnHost, onPort, portOf, shortAddress } from './address'
import { act, isDrawn, openExternally } from './pages'
import type { Page } from './pages'
import { goTo } from './tabs'

const ADDRESS_LENGTH = 80
const REFUSALS: Record<NonNullable<PageState['refused']>['kind'], string> = {
  popup: 'The page wants a new window for',
  download: 'A preview saves no downloads:',
  link: 'A preview opens only http and https addresses, not',
}

function Bar({
  text,
  onDismiss,
  children,
}: {
  text: string
  onDismiss: () => void
  children?: ReactNode
}): ReactElement {
  return (
    <div
      role="status"
      className="flex shrink-0 flex-wrap items-center justify-end gap-x-2 gap-y-1 border-b bg-panel py-1 pr-1.5 pl-2.75 text-xs"
    >
      <Info className="text-faint" />
      <p className="min-w-0 flex-1 basis-32 wrap-anywhere text-soft select-text">{text}</p>
      {children}
      <IconButton label="Dismiss" onClick={onDismiss}>
        <X />
      </IconButton>
    </div>
  )
}

function Refusal({ tabId, page }: { tabId: string; page: Page }): ReactElement | undefined {
  if (!page.state?.refused) return undefined
  const { kind, url } = page.state.refused
  const address = asOnHost(url, page.origins)
  const dismiss = (): void => act(tabId, 'dismiss')
  const choice = (label: string, run: () => unknown): ReactElement => (
    <Button
      className="h-6!"
      onClick={() => {
        dismiss()
        attempt(run)
      }}
    >
      {label}
    </Button>
  )
  return (
    <Bar text={`${REFUSALS[kind]} ${oneLine(shortAddress(address), ADDRESS_LENGTH)}`} onDismiss={dismiss}>
      {isWebAddress(url) && kind === 'popup' && choice('Open here', () => goTo(tabId, address))}
      {isWebAddress(url) && choice('Open in browser', () => openExternally(page, url))}
    </Bar>
  )
}

/** Dev servers take the next free port, so after a restart this one may well be another task's. */
function Unserved({
  port,
  own,
  onGo,
}: {
  port: number
  own?: number
  onGo: (port: number) => void
}): ReactElement | false {
  const [isDismissed, setIsDismissed] = useState(false)
  const text = `No process of this task is listening on port ${port}. This page is out of date, or another program’s.`
  return (
    !isDismissed && (
      <Bar text={text} onDismiss={() => setIsDismissed(true)}>
        {own && (
          <Button className="h-6!" onClick={() => onGo(own)}>
            Go to port {own}
          </Button>
        )}
      </Bar>
    )
  )
}

interface Props {
  tabId: string
  page: Page
  listeners?: Listener[]
}

export function PageNotices({ tabId, page, listeners }: Props): ReactElement {
  const port = isDrawn(page) ? portOf(asOnHost(page.state?.url ?? '', page.origins)) : undefined
  return (
    <>
      {port && listeners?.every((one) => one.port !== port) && (
        <Unserved
          key={port}
          port={port}
          own={listeners[0]?.port}
          onGo={(own) => goTo(tabId, onPort(page.url, own))}
        />
      )}
      <Refusal tabId={tabId} page={page} />
    </>
  )
}
