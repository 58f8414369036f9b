import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { Project, Session } from '@shared/model'
import { allowHosts } from '@shared/sandbox'
import { someOf } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Launcher } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import { isBypass } from '@/features/agents/chat/bypass'
import { Notice } from '@/ui/Notice'
import { attempt } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'
import { useRefreshed } from '@/ui/use-refreshed'

const NAMED_HOSTS = 3

interface Props {
  project: Held<Project>
  launcher?: Launcher
  permissions: string
  mode: Session['mode']
  /** Absent where the task has no worktree to be kept to. */
  onSandbox?: () => void
}

function Action({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactElement {
  return (
    <button type="button" className="text-left text-accent hover:underline" onClick={onClick}>
      {children}
    </button>
  )
}

/** For work that nobody may be watching. */
export function ApprovalHint({
  project,
  launcher,
  permissions,
  mode,
  onSandbox,
}: Props): ReactElement | null {
  const [revision, setRevision] = useState(0)
  const canBeHeld = launcher?.provider.permissions?.includes('sandboxed')
  const { value: status } = useRefreshed(canBeHeld ? project.id : '', revision, () =>
    engineOf(project).call('sandbox.status', { projectId: project.id }),
  )
  if (launcher?.provider.kind !== 'agent') return null

  if (permissions !== 'sandboxed') {
    const offer = status && !status.problem && onSandbox && (
      <Action onClick={onSandbox}>Use the sandbox</Action>
    )
    const text = isBypass(permissions)
      ? offer && `${launcher.name} can then do anything that you can.`
      : permissions !== 'dontAsk' &&
        `${launcher.name} still stops and waits for you at anything that its permissions do not allow.`
    return text ? (
      <p className="text-xs text-faint">
        {text} {offer}
      </p>
    ) : null
  }

  if (!status) return null
  const { problem, fix, hosts, proposedHosts } = status
  if (problem) return <Notice kind="warning">{sentences(problem, fix)}</Notice>
  const allow = async (): Promise<void> => {
    await allowHosts(engineOf(project), project.id, proposedHosts)
    setRevision(revision + 1)
  }
  return (
    <p className="text-xs wrap-anywhere text-faint">
      It needs no approvals, writes only to its worktree, has none of your keys, and reaches{' '}
      {hosts.length > 0 ? `only ${someOf(hosts, NAMED_HOSTS)}` : 'no host'}.{' '}
      {mode === 'terminal' && 'In a terminal, it may first wait for you to trust the repository. '}
      {proposedHosts.length > 0 && (
        <Action onClick={() => attempt(allow)}>Allow {proposedHosts.join(', ')}</Action>
      )}
    </p>
  )
}
