import { Cpu } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Launcher } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import type { Choice } from '@/ui/ChoiceList'
import { Picker } from '@/ui/Picker'
import { useLoaded } from '@/ui/use-loaded'

interface Props {
  project: Held<Project>
  launcher: Launcher
  /** Empty for the agent's own default. */
  model: string
  onChange: (model: string) => void
  focusAfter?: RefObject<HTMLElement | null>
}

/** Offers the probed models as they arrive. A task can start before they do. */
export function ModelPicker({
  project,
  launcher: { id, provider, params },
  model,
  onChange,
  focusAfter,
}: Props): ReactElement {
  const { value, error } = useLoaded(`${project.id} ${id}`, () =>
    engineOf(project).call('providers.probe', {
      provider: provider.id,
      profile: params.profile,
      cwd: project.path,
    }),
  )
  const { models = [], defaultModel } = value?.context ?? {}
  const choices: Choice[] = [
    { value: '', label: 'Default model', note: defaultModel },
    ...models.map((own) => ({
      value: own.id,
      label: own.name ?? own.id,
      note: own.name && own.name !== own.id ? own.id : undefined,
    })),
  ]
  const footnote = error ?? value?.problem ?? (value ? undefined : `Asking ${provider.name} for its models…`)
  return (
    <Picker
      label="Model"
      icon={<Cpu />}
      value={model}
      choices={choices}
      freeText="as typed"
      footnote={provider.canProbe ? footnote : 'Type the name of a model.'}
      onChange={onChange}
      focusAfter={focusAfter}
    />
  )
}
