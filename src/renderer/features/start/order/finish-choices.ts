import type { Finish } from '@shared/backlog'
import type { ProjectConfigFile } from '@shared/project-config'
import { asList } from '@shared/text'
import type { Choice } from '@/ui/ChoiceList'

const FINISH_NAMES: Record<Finish, string> = {
  review: 'Review',
  land: 'Land',
  'pull-request': 'Pull request',
  merge: 'Merge when green',
}

/** The choice that leads to the project's settings. */
export const MEND_CHECK = 'mend check'

export interface Possibilities {
  hasBranch: boolean
  isOnGitHub: boolean
  /** Absent until it has been read. */
  file?: Pick<ProjectConfigFile, 'config' | 'isTrusted'>
  canOpenSettings: boolean
}

/** The engine refuses what is impossible. This says so beforehand, and why. */
export function finishChoices({ hasBranch, isOnGitHub, file, canOpenSettings }: Possibilities): {
  choices: Choice[]
  footnote: string
} {
  const hasCheck = asList(file?.config.check).length > 0
  const choice = (value: Finish, note?: string): Choice => ({ value, label: FINISH_NAMES[value], note })
  const review = choice('review', hasCheck ? 'by you, after the check' : 'by you')
  if (!hasBranch)
    return { choices: [review], footnote: 'A task in the project’s own folder has no branch to land.' }
  const pull = isOnGitHub
    ? [choice('pull-request', 'fixed until it is green'), choice('merge', 'the same, then merged')]
    : []
  if (!file || (hasCheck && file.isTrusted))
    return {
      choices: [review, choice('land', 'if the check passes'), ...pull],
      footnote: 'A failed check or a conflict goes back to the agent before a task lands.',
    }
  const land = { ...choice('land', hasCheck ? 'check not trusted' : 'needs a check'), isDisabled: true }
  const mend = { value: MEND_CHECK, label: hasCheck ? 'Review the check…' : 'Add a check…' }
  return {
    choices: [review, land, ...pull, ...(canOpenSettings ? [mend] : [])],
    footnote: `A task lands by itself only past a check, such as your tests. ${
      hasCheck ? 'Trust this project’s in its settings.' : 'Add one in the project’s settings.'
    }`,
  }
}
