import { create } from 'zustand'
import type { Finish } from '@shared/backlog'
import type { Budget } from '@shared/budget'
import type { Mode } from '@shared/model'
import { persist } from '@/engine/persist'
import { FOR_NEW_TASK } from '@/features/agents/chat/composer/image-shelf'
import { useChosenProject } from '@/features/projects/chosen'
import type { QuotedIssue } from '@/features/review/github/quote-issue'
import type { CheckoutChoice } from './CheckoutPickers'

/** What is carried from one task to the next. */
interface Choices {
  command: string
  projectId?: string
  launcher?: string
  /** For an agent that has both. */
  mode?: Mode
  /** The model last chosen for each launcher. */
  models: Record<string, string>
  /** The same for permissions. Planning and bypassing are chosen for one task at a time. */
  usualPermissions: Record<string, string>
}

/** What belongs to one task, and is cleared when it starts. */
export interface Unsent {
  prompt: string
  title: string
  permissions?: string
  checkout?: CheckoutChoice & { projectId: string }
  quoted?: QuotedIssue
  issues?: QuotedIssue[]
  /** Each item of the prompt's list is to be a task. */
  isList?: boolean
  after?: string[]
  finish?: Finish
  budget?: Budget
  rivals: { launcher: string; model: string }[]
}

/** What the new-task form holds. It outlives the form and the window, so a prompt is never lost. */
export type Draft = Choices & Unsent & { /** Names its attached images. */ imagesKey: string }

export const NOTHING_UNSENT: Unsent = {
  prompt: '',
  title: '',
  permissions: undefined,
  checkout: undefined,
  quoted: undefined,
  issues: undefined,
  isList: undefined,
  after: undefined,
  finish: undefined,
  budget: undefined,
  rivals: [],
}

export const useDraft = create<Draft>(() => ({
  ...NOTHING_UNSENT,
  command: '',
  models: {},
  usualPermissions: {},
  imagesKey: FOR_NEW_TASK,
}))
export const updateDraft = (changes: Partial<Draft>): void => useDraft.setState(changes)

export const choicesOf = ({
  command,
  projectId,
  launcher,
  mode,
  models,
  usualPermissions,
}: Draft): Choices => ({
  command,
  projectId,
  launcher,
  mode,
  models,
  usualPermissions,
})

export const unsentOf = ({
  prompt,
  title,
  permissions,
  checkout,
  quoted,
  issues,
  isList,
  after,
  finish,
  budget,
  rivals,
}: Draft): Unsent => ({
  prompt,
  title,
  permissions,
  checkout,
  quoted,
  issues,
  isList,
  after,
  finish,
  budget,
  rivals,
})

export const isBlank = ({ prompt, title, issues }: Unsent): boolean =>
  !prompt.trim() && !title.trim() && !issues

/** Brings text to the form, beside whatever it holds. */
export function addToDraft(unsent: Partial<Unsent>, where: 'before' | 'after' = 'before'): void {
  const { prompt } = useDraft.getState()
  const texts = where === 'before' ? [unsent.prompt, prompt] : [prompt, unsent.prompt]
  if (isBlank(useDraft.getState())) updateDraft(unsent)
  else updateDraft({ prompt: texts.filter((text) => text?.trim()).join('\n\n') })
}

export type DraftOwner = 'window' | 'quick-launch'

/** The windows have one prompt between them, and Quick launch another. All share the last project, agent and mode. */
export async function restoreDraft(owner: DraftOwner): Promise<void> {
  updateDraft({ imagesKey: FOR_NEW_TASK + owner })
  await Promise.all([
    persist(`${owner}.draft`, useDraft, unsentOf),
    persist('new-task.choices', useDraft, choicesOf),
  ])
  // The first release stored the checkout under this name.
  const { place } = useDraft.getState() as { place?: Unsent['checkout'] }
  if (place) updateDraft({ checkout: place })
}

/** The form opens at the project that was added last, and commands apply to the one that it has. */
export function shareChosenProject(): void {
  const share = ({ projectId }: Draft): void => useChosenProject.setState({ projectId })
  share(useDraft.getState())
  useDraft.subscribe(share)
  useChosenProject.subscribe(({ projectId }) => {
    if (projectId !== useDraft.getState().projectId) updateDraft({ projectId })
  })
}
