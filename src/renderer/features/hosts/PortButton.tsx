import { ExternalLink } from 'lucide-react'
import type { ReactElement } from 'react'
import { LOCAL } from '@/engine/store'
import { isBrowser } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { openListeningPort } from './actions'
import { useHostStatus } from './link-status'

const CHIP = 'mr-1 mb-1.5 inline-flex items-center gap-1 rounded px-1.5 py-0.5'

export function PortButton({ host, port }: { host: string; port: number }): ReactElement {
  const forward = useHostStatus(host).forwards.find((one) => one.port === port)
  const localPort = host === LOCAL ? port : forward?.localPort
  // A browser's localhost is another machine.
  if (isBrowser) return <span className={`${CHIP} bg-selected text-soft`}>Port {port}</span>
  return (
    <button
      type="button"
      className={`${CHIP} bg-accent/10 text-accent hover:bg-accent/20`}
      onClick={() => attempt(() => openListeningPort(host, port))}
    >
      {localPort ? `${localPort === port ? '' : `${port} → `}localhost:${localPort}` : `Forward port ${port}`}
      <ExternalLink />
    </button>
  )
}
