import { Bot, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { Launcher } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import { ModelPicker } from '@/features/agents/ModelPicker'
import { IconButton } from '@/ui/Button'
import { Picker } from '@/ui/Picker'
import type { Rival } from './line-up'

interface Props {
  project: Held<Project>
  launchers: Launcher[]
  rivals: Rival[]
  onChange: (rivals: Rival[]) => void
}

/** The agents that get the same prompt as the first. */
export function Rivals({ project, launchers, rivals, onChange }: Props): ReactElement[] {
  return rivals.map(({ launcher, model }, index) => (
    <div key={index} role="group" aria-label={`Rival ${index + 1}`} className="flex items-center gap-1.5">
      <Picker
        label="Rival"
        prefix="against"
        icon={<Bot />}
        value={launcher.id}
        choices={launchers.map(({ id, name }) => ({ value: id, label: name }))}
        onChange={(id) =>
          onChange(
            rivals.with(index, { launcher: launchers.find((one) => one.id === id) ?? launcher, model: '' }),
          )
        }
      />
      <ModelPicker
        project={project}
        launcher={launcher}
        model={model}
        onChange={(chosen) => onChange(rivals.with(index, { launcher, model: chosen }))}
      />
      <IconButton label="Remove rival" onClick={() => onChange(rivals.toSpliced(index, 1))}>
        <X />
      </IconButton>
    </div>
  ))
}
