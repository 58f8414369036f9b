import type { Finish, When } from '@shared/backlog'
import type { Mode, Project, Task } from '@shared/model'
import type { Launcher } from '@/engine/launchers'
import type { Held } from '@/engine/store'
import type { Issue } from '@/features/review/github/IssuePicker'
import { quotedIn } from '@/features/review/github/quote-issue'
import { canRace } from '../races/line-up'
import type { Rival } from '../races/line-up'
import { NEW_BRANCH } from './CheckoutPickers'
import type { CheckoutChoice } from './CheckoutPickers'
import { batchOfIssues, batchOfList } from './batch'
import type { Batch } from './batch'
import type { Draft } from './draft'

/** A draft as it would start now. What does not fit its project or its agent is left out. */
export interface Plan extends Pick<Draft, 'prompt' | 'title' | 'command' | 'imagesKey' | 'budget'> {
  project: Held<Project>
  launcher?: Launcher
  model: string
  mode: Mode
  /** Empty for the agent's own default. */
  permissions: string
  offeredPermissions: string[]
  checkout: CheckoutChoice
  issues: Issue[]
  pull?: Issue
  mayRace: boolean
  rivals: Rival[]
  /** The list in its prompt, whether or not that is to make several tasks. */
  list?: Batch
  /** The several tasks that it makes. */
  batch?: Batch
  after: Task[]
  finish?: Finish
  hasBranch: boolean
  /** What Enter does. */
  usualWhen: When
}

export function permissionsOf(launcher: Launcher | undefined, mode: Mode): string[] {
  const { permissions = [], chatOnlyPermissions = [] } = launcher?.provider ?? {}
  return permissions.filter((id) => mode === 'chat' || !chatOnlyPermissions.includes(id))
}

export function planOf(
  draft: Draft,
  project: Held<Project>,
  launchers: Launcher[],
  awaited: Held<Task>[],
): Plan {
  const usable = launchers.filter(({ provider }) => provider.installed)
  const launcher = usable.find(({ id }) => id === draft.launcher) ?? usable[0]
  const prompt = draft.prompt.trim()
  const quoted = quotedIn(draft, project.id)
  const pull = quoted.find(({ issue }) => issue.kind === 'pull')?.issue
  const list = quoted.length === 0 ? batchOfList(draft.prompt) : undefined
  const batch = quoted.length > 1 ? batchOfIssues(quoted, prompt) : draft.isList ? list : undefined
  const chosen = draft.checkout?.projectId === project.id && !pull ? draft.checkout : NEW_BRANCH
  const checkout = batch && chosen.kind !== 'new' ? NEW_BRANCH : chosen
  const after = awaited.filter(({ host }) => host === project.host)
  const isAloneAndNow = !batch && after.length === 0
  const mayRace =
    project.isGit &&
    checkout.kind === 'new' &&
    !pull &&
    isAloneAndNow &&
    launcher !== undefined &&
    canRace(launcher)
  const rivals = draft.rivals.flatMap((rival) =>
    usable.filter(({ id }) => id === rival.launcher).map((one) => ({ launcher: one, model: rival.model })),
  )
  const mode = (launcher?.provider.canChat && draft.mode) || 'terminal'
  const hasBranch = project.isGit && checkout.kind !== 'folder'
  const isRace = mayRace && rivals.length > 0
  return {
    prompt,
    title: draft.title,
    command: draft.command,
    imagesKey: draft.imagesKey,
    project,
    launcher,
    model: (launcher?.provider.kind === 'agent' && draft.models[launcher.id]) || '',
    mode,
    // One that this agent lacks is kept, and refused: it must not run with more freedom than was asked for.
    permissions: draft.permissions ?? draft.usualPermissions[launcher?.id ?? ''] ?? '',
    offeredPermissions: permissionsOf(launcher, mode),
    checkout,
    issues: quoted.map(({ issue }) => issue),
    pull,
    mayRace,
    rivals: isRace ? rivals : [],
    list: isRace ? undefined : list,
    batch,
    after,
    hasBranch,
    finish: isRace || !hasBranch ? undefined : draft.finish,
    budget: draft.budget,
    usualWhen: batch || after.length > 0 ? 'queued' : 'now',
  }
}
