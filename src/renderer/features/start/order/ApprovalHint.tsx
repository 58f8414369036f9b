import type { ReactElement } from 'react'
import type { Launcher } from '@/engine/launchers'
import { isBypass } from '@/features/agents/chat/bypass'

/** For work that nobody may be watching. */
export function ApprovalHint({
  launcher,
  permissions,
}: {
  launcher?: Launcher
  permissions: string
}): ReactElement | null {
  if (launcher?.provider.kind !== 'agent' || isBypass(permissions) || permissions === 'dontAsk') return null
  return (
    <p className="text-xs text-faint">
      {launcher.name} still stops and waits for you at anything that its permissions do not allow.
    </p>
  )
}
