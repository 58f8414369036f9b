import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import type { Project } from '@shared/model'
import { useLaunchers } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import { join } from '@/engine/words'
import { AgentPickers } from '../new-task/AgentPickers'
import type { AgentChange } from '../new-task/AgentPickers'
import { permissionsOf } from '../new-task/plan'
import { ApprovalHint } from '../order/ApprovalHint'

type Agent = Result<'backlog.get'>['agent']

interface Props {
  project: Held<Project>
  name?: string
  agent: Agent
  onChange: (agent: Agent) => void
}

export function WaitingAgent({ project, name, agent, onChange }: Props): ReactElement {
  const all = useLaunchers(project.host)
  const launcher = all.find(({ params }) =>
    agent.profile ? params.profile === agent.profile : params.provider === agent.provider,
  )
  const launchers = all.filter(
    (one) =>
      one === launcher ||
      (one.provider.kind === 'agent' && (one.provider.installed || !one.provider.isUntested)),
  )
  const { mode = 'terminal', model = '', permissions = '' } = agent

  function change({ launcher: id, ...rest }: AgentChange): void {
    const other = launchers.find((one) => one.id === id && one !== launcher)
    // Its permissions stay, so that it never runs with more freedom than was asked for.
    const next: Agent = other
      ? { ...other.params, mode: other.provider.canChat ? mode : 'terminal', permissions }
      : { ...agent, ...rest }
    onChange({ ...next, model: next.model || undefined, permissions: next.permissions || undefined })
  }

  return (
    <>
      <AgentPickers
        agent={{
          project,
          launcher,
          model,
          mode,
          permissions,
          offeredPermissions: permissionsOf(launcher, mode),
        }}
        launchers={launchers}
        placeholder={name}
        onChange={change}
      />
      {agent.command && <p className="verbatim w-full">{join(agent.command)}</p>}
      <div className="w-full empty:hidden">
        <ApprovalHint
          project={project}
          launcher={launcher}
          permissions={permissions}
          mode={mode}
          onSandbox={project.isGit ? () => change({ permissions: 'sandboxed' }) : undefined}
        />
      </div>
    </>
  )
}
