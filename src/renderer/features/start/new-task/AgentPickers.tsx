import { Bot, MessageSquare, Shield, ShieldCheck, ShieldOff, SquareTerminal } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import type { Launcher } from '@/engine/launchers'
import { ModelPicker } from '@/features/agents/ModelPicker'
import { isBypass } from '@/features/agents/chat/bypass'
import { permissionChoice } from '@/features/agents/chat/permission-choice'
import type { Choice } from '@/ui/ChoiceList'
import { Picker } from '@/ui/Picker'
import type { Plan } from './plan'

function agentChoice({ id, name, provider, params }: Launcher): Choice {
  const note = params.profile ? provider.name : provider.version
  return {
    value: id,
    label: name,
    note: provider.installed ? note : 'not installed',
    isDisabled: !provider.installed,
  }
}

const MODES: Choice[] = [
  { value: 'terminal', label: 'Terminal', note: 'the agent’s own screen' },
  { value: 'chat', label: 'Chat', note: 'drawn by Muster' },
]

export type AgentChange = Partial<Pick<Plan, 'model' | 'mode' | 'permissions'> & { launcher: string }>

interface Props {
  agent: Pick<Plan, 'project' | 'launcher' | 'model' | 'mode' | 'permissions' | 'offeredPermissions'>
  launchers: Launcher[]
  /** Names an agent that is none of them. */
  placeholder?: string
  onChange: (change: AgentChange) => void
  focusAfter?: RefObject<HTMLElement | null>
}

export function AgentPickers({ agent, launchers, placeholder, onChange, focusAfter }: Props): ReactElement {
  const { project, launcher, model, mode, permissions, offeredPermissions } = agent
  return (
    <>
      <Picker
        label="Agent"
        focusAfter={focusAfter}
        icon={<Bot />}
        placeholder={placeholder}
        value={launcher?.id}
        choices={launchers.map(agentChoice)}
        onChange={(id) => onChange({ launcher: id })}
      />
      {launcher?.provider.kind === 'agent' && (
        <ModelPicker
          project={project}
          launcher={launcher}
          model={model}
          focusAfter={focusAfter}
          onChange={(chosen) => onChange({ model: chosen })}
        />
      )}
      {launcher?.provider.canChat && (
        <Picker
          label="Mode"
          focusAfter={focusAfter}
          icon={mode === 'chat' ? <MessageSquare /> : <SquareTerminal />}
          value={mode}
          choices={MODES}
          onChange={(chosen) => onChange({ mode: chosen === 'chat' ? 'chat' : 'terminal' })}
        />
      )}
      {(offeredPermissions.length > 0 || permissions) && (
        <Picker
          label="Permissions"
          focusAfter={focusAfter}
          icon={
            isBypass(permissions) ? (
              <ShieldOff className="text-bad" />
            ) : permissions === 'sandboxed' ? (
              <ShieldCheck />
            ) : (
              <Shield />
            )
          }
          value={permissions}
          choices={[
            { value: '', label: 'Its own permissions' },
            ...[...new Set([...offeredPermissions, permissions])].filter(Boolean).map((id) => ({
              ...permissionChoice({ id }),
              ...(!offeredPermissions.includes(id) && { note: 'not here', isDisabled: true }),
            })),
          ]}
          onChange={(chosen) => onChange({ permissions: chosen })}
        />
      )}
    </>
  )
}
