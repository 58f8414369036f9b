import { FolderGit2, GitBranch, GitFork } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Params } from '@shared/contract'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { shortPath } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { useProjectTasks } from '@/features/projects/upstream/use-project-tasks'
import { baseChoices } from '@/features/tasks/upstream/base-choices'
import { Picker } from '@/ui/Picker'
import { useLoaded } from '@/ui/use-loaded'

/** Where a task will work. `name` is its base, branch or worktree, according to `kind`. */
export interface CheckoutChoice {
  kind: string
  name?: string
}

export const NEW_BRANCH: CheckoutChoice = { kind: 'new' }

export function checkoutParams(
  { isGit }: Project,
  { kind, name }: CheckoutChoice,
): Partial<Params<'tasks.start'>> {
  if (kind === 'folder') return { inPlace: true }
  if (kind === 'new' || !isGit) return { base: name }
  if (!name) throw new Error(`Choose the ${kind} to work in.`)
  return kind === 'branch' ? { branch: name } : { worktree: name }
}

export function CheckoutPickers({
  project,
  checkout,
  usualBase,
  isAlwaysNew,
  onChange,
}: {
  project: Held<Project>
  checkout: CheckoutChoice
  /** The base that it gets unless one is chosen, if that is not the default branch. */
  usualBase?: string | null
  /** Leaves out the other places to work in. */
  isAlwaysNew?: boolean
  onChange: (checkout: CheckoutChoice) => void
}): ReactElement | null {
  const found = useLoaded(project.id, () =>
    engineOf(project).call('projects.branches', { id: project.id }),
  ).value
  const tasks = useProjectTasks(project.id)
  if (!project.isGit) return null
  const { branches = [], worktrees = [], defaultBranch = project.defaultBranch } = found ?? {}
  const kinds = [
    { value: 'new', label: 'New branch', note: 'in its own worktree' },
    { value: 'branch', label: 'Existing branch', note: 'in its own worktree' },
    {
      value: 'worktree',
      label: 'Existing worktree',
      note: worktrees.length > 0 ? 'as it is' : 'none found',
      isDisabled: worktrees.length === 0,
    },
    { value: 'folder', label: 'Project folder', note: 'shares your files' },
  ]
  const branchChoices = branches.map((name) => ({
    value: name,
    label: name,
    note: name === defaultBranch ? 'default' : undefined,
  }))
  const choose = (name: string): void => onChange({ ...checkout, name })

  return (
    <>
      {!isAlwaysNew && (
        <Picker
          label="Work in"
          icon={<GitFork />}
          value={checkout.kind}
          choices={kinds}
          onChange={(kind) => onChange({ kind })}
        />
      )}
      {checkout.kind === 'new' && (
        <Picker
          label="Base branch"
          prefix="from"
          icon={<GitBranch />}
          value={checkout.name ?? usualBase ?? defaultBranch ?? 'HEAD'}
          choices={baseChoices({ branches, defaultBranch }, tasks)}
          freeText="tag or commit"
          onChange={choose}
        />
      )}
      {checkout.kind === 'branch' && (
        <Picker
          label="Branch"
          icon={<GitBranch />}
          value={checkout.name}
          choices={branchChoices}
          onChange={choose}
        />
      )}
      {checkout.kind === 'worktree' && (
        <Picker
          label="Worktree"
          icon={<FolderGit2 />}
          value={checkout.name}
          choices={worktrees.map(({ path, branch }) => ({
            value: path,
            label: shortPath(path, project.host),
            note: branch,
          }))}
          onChange={choose}
        />
      )}
    </>
  )
}
