import { Bot, MessageSquare, Shield, ShieldOff, SquareTerminal } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import type { Launcher } from '@/engine/launchers'
import { ModelPicker } from '@/features/agents/ModelPicker'
import { isBypass } from '@/features/agents/chat/bypass'
import { permissionChoice } from '@/features/agents/chat/permission-choice'
import type { Choice } from '@/ui/ChoiceList'
import { Picker } from '@/ui/Picker'
import type { Draft } from './draft'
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

interface Props {
  plan: Plan
  launchers: Launcher[]
  draft: Draft
  onChange: (changes: Partial<Draft>) => void
  focusAfter?: RefObject<HTMLElement | null>
}

export function AgentPickers({ plan, launchers, draft, onChange, focusAfter }: Props): ReactElement {
  const { project, launcher, model, mode, permissions, offeredPermissions } = plan
  const { models, usualPermissions } = draft

  function setPermissions(chosen: string): void {
    if (chosen === 'plan' || isBypass(chosen) || !launcher) onChange({ permissions: chosen })
    else
      onChange({ permissions: undefined, usualPermissions: { ...usualPermissions, [launcher.id]: chosen } })
  }

  return (
    <>
      <Picker
        label="Agent"
        focusAfter={focusAfter}
        icon={<Bot />}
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
          onChange={(chosen) => onChange({ models: { ...models, [launcher.id]: chosen } })}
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
          icon={isBypass(permissions) ? <ShieldOff className="text-bad" /> : <Shield />}
          value={permissions}
          choices={[
            { value: '', label: 'Its own permissions' },
            ...[...new Set([...offeredPermissions, permissions])].filter(Boolean).map((id) => ({
              ...permissionChoice({ id }),
              ...(!offeredPermissions.includes(id) && { note: 'not here', isDisabled: true }),
            })),
          ]}
          onChange={setPermissions}
        />
      )}
    </>
  )
}
