import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { Held } from '@/engine/store'
import { SetupOffer } from '@/features/projects/SetupOffer'
import { useOffer } from '@/features/projects/offers'
import { Button } from '@/ui/Button'

interface Props {
  project: Held<Project>
  /** It starts as one line, which leaves room for the prompt. */
  isCompact?: boolean
  onAnswered: () => void
}

const reveal = (element: HTMLElement | null): void => element?.focus()

export function InlineOffer({ project, isCompact, onAnswered }: Props): ReactElement | undefined {
  const offer = useOffer(project, 'afresh')
  const [isOpen, setIsOpen] = useState(!isCompact)
  if (!offer) return undefined
  return isOpen ? (
    <div ref={isCompact ? reveal : undefined} tabIndex={-1} className="mt-1 border-t pt-3 outline-none">
      <SetupOffer project={project} offer={offer} onAnswered={onAnswered} />
    </div>
  ) : (
    <p className="flex items-center justify-between gap-2 text-soft">
      {project.name} has no set-up yet, so a task gets only its committed files.
      <Button onClick={() => setIsOpen(true)}>Set up…</Button>
    </p>
  )
}
