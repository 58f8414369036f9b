import { Bot, MessageSquare, SquareTerminal } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import type { Launcher } from '../engine/launchers'
import { Picker } from '../ui/Picker'
import type { Choice } from '../ui/ChoiceList'
import { ModelPicker } from './ModelPicker'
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
  models: Draft['models']
  onChange: (changes: Partial<Draft>) => void
  focusAfter?: RefObject<HTMLElement | null>
}

export function AgentPickers({ plan, launchers, models, onChange, focusAfter }: Props): ReactElement {
  const { project, launcher, model, mode } = plan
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
    </>
  )
}
