import { Folder } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { ScheduledTask } from '@shared/schedule-contract'
import { onHost } from '@/engine/host-names'
import { shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { CheckoutPickers } from '@/features/start/new-task/CheckoutPickers'
import { FinishPicker } from '@/features/start/order/FinishPicker'
import { WaitingAgent } from '@/features/start/waiting/WaitingAgent'
import { BudgetChip } from '@/features/tasks/budget/BudgetChip'
import { Picker } from '@/ui/Picker'

const NO_AGENT = {
  provider: undefined,
  profile: undefined,
  model: undefined,
  reasoning: undefined,
  args: undefined,
  command: undefined,
}

interface Props {
  project: Held<Project>
  task: ScheduledTask
  /** A schedule that exists stays on its host. */
  onlyHost?: string
  onChange: (changes: Partial<ScheduledTask>) => void
}

export function TaskChoices({ project, task, onlyHost, onChange }: Props): ReactElement {
  const projects = Object.values(useEngine((state) => state.projects))
  const hasBranch = project.isGit && !task.inPlace
  return (
    <div className="flex flex-wrap gap-1.5">
      <Picker
        label="Project"
        icon={<Folder />}
        value={project.id}
        choices={projects
          .filter(({ host }) => host === (onlyHost ?? host))
          .map(({ id, name, path, host, isStale }) => ({
            value: id,
            label: onHost(name, host),
            note: isStale ? 'not connected' : shortPath(path, host),
          }))}
        onChange={(projectId) =>
          projectId === project.id || onChange({ projectId, base: undefined, finish: undefined })
        }
      />
      {hasBranch && (
        <>
          <CheckoutPickers
            isAlwaysNew
            project={project}
            checkout={{ kind: 'new', name: task.base }}
            onChange={({ name }) => onChange({ base: name })}
          />
          <FinishPicker
            hasBranch
            project={project}
            prefix="then"
            finish={task.finish ?? 'review'}
            onChange={(finish) => onChange({ finish })}
          />
        </>
      )}
      <BudgetChip
        isForEach
        prefix="budget"
        budget={task.budget ?? undefined}
        onChange={(budget) => onChange({ budget })}
      />
      <WaitingAgent
        project={project}
        name={task.profile ?? task.provider ?? 'First installed agent'}
        agent={task}
        onChange={(agent) => onChange({ ...NO_AGENT, ...agent })}
      />
      {task.inPlace && (
        <p className="w-full text-xs text-faint">Its runs work in the project’s own folder.</p>
      )}
    </div>
  )
}
