import { FlagTriangleRight } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement, RefObject } from 'react'
import { finishSchema, opensPull } from '@shared/backlog'
import type { Finish } from '@shared/backlog'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useGitHub } from '@/features/review/github/status'
import { Picker } from '@/ui/Picker'
import { attempt } from '@/ui/overlays'
import { useRefreshed } from '@/ui/use-refreshed'
import { MEND_CHECK, finishChoices } from './finish-choices'

interface Props {
  project: Held<Project>
  hasBranch: boolean
  finish: Finish | undefined
  /** Names the choice of none, for a task that may have none. */
  whenNone?: string
  prefix?: string
  isQuiet?: boolean
  onChange: (finish: Finish | undefined) => void
  onOpenSettings?: () => unknown
  focusAfter?: RefObject<HTMLElement | null>
}

export function FinishPicker({
  project,
  hasBranch,
  finish,
  whenNone,
  onChange,
  onOpenSettings,
  ...looks
}: Props): ReactElement {
  const [openings, setOpenings] = useState(0)
  const { value: file } = useRefreshed(project.id, openings, () =>
    engineOf(project).call('projects.config', { id: project.id }),
  )
  const isOnGitHub = Boolean(useGitHub(project.id)?.repository) || opensPull(finish)
  const { choices, footnote } = finishChoices({
    hasBranch,
    isOnGitHub,
    file,
    canOpenSettings: onOpenSettings !== undefined,
  })
  return (
    <Picker
      {...looks}
      label="When finished"
      icon={<FlagTriangleRight />}
      value={finish ?? ''}
      choices={whenNone ? [{ value: '', label: whenNone }, ...choices] : choices}
      footnote={footnote}
      onQuery={(typed) => typed || setOpenings(openings + 1)}
      onChange={(value) =>
        value === MEND_CHECK
          ? attempt(() => onOpenSettings?.())
          : onChange(finishSchema.safeParse(value).data)
      }
    />
  )
}
