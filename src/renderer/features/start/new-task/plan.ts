import type { Mode, Project } from '@shared/model'
import type { Launcher } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import type { Issue } from '@/features/review/github/IssuePicker'
import { canRace } from '../races/line-up'
import type { Rival } from '../races/line-up'
import { NEW_BRANCH } from './CheckoutPickers'
import type { CheckoutChoice } from './CheckoutPickers'
import type { Draft } from './draft'

/** A draft as it would start now. What does not fit its project or its agent is left out. */
export interface Plan extends Pick<Draft, 'prompt' | 'title' | 'command' | 'imagesKey'> {
  project: Held<Project>
  launcher?: Launcher
  model: string
  mode: Mode
  /** Empty for the agent's own default. */
  permissions: string
  offeredPermissions: string[]
  checkout: CheckoutChoice
  issue?: Issue
  pull?: Issue
  mayRace: boolean
  rivals: Rival[]
}

export function planOf(draft: Draft, project: Held<Project>, launchers: Launcher[]): Plan {
  const usable = launchers.filter(({ provider }) => provider.installed)
  const launcher = usable.find(({ id }) => id === draft.launcher) ?? usable[0]
  const issue = draft.quoted?.projectId === project.id ? draft.quoted.issue : undefined
  const pull = issue?.kind === 'pull' ? issue : undefined
  const checkout = draft.checkout?.projectId === project.id && !pull ? draft.checkout : NEW_BRANCH
  const mayRace =
    project.isGit && checkout.kind === 'new' && !pull && launcher !== undefined && canRace(launcher)
  const rivals = draft.rivals.flatMap((rival) =>
    usable.filter(({ id }) => id === rival.launcher).map((one) => ({ launcher: one, model: rival.model })),
  )
  const mode = (launcher?.provider.canChat && draft.mode) || 'terminal'
  const { permissions = [], chatOnlyPermissions = [] } = launcher?.provider ?? {}
  const offeredPermissions = permissions.filter((id) => mode === 'chat' || !chatOnlyPermissions.includes(id))
  return {
    prompt: draft.prompt.trim(),
    title: draft.title,
    command: draft.command,
    imagesKey: draft.imagesKey,
    project,
    launcher,
    model: (launcher?.provider.kind === 'agent' && draft.models[launcher.id]) || '',
    mode,
    // One that this agent lacks is kept, and refused: it must not run with more freedom than was asked for.
    permissions: draft.permissions ?? draft.usualPermissions[launcher?.id ?? ''] ?? '',
    offeredPermissions,
    checkout,
    issue,
    pull,
    mayRace,
    rivals: mayRace ? rivals : [],
  }
}
