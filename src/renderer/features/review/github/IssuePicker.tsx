import { CircleDot } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Picker } from '@/ui/Picker'
import { useRefreshed } from '@/ui/use-refreshed'
import { useGitHub } from './status'

const TYPING_PAUSE_MS = 400
const LONGEST_QUERY = 200

export type Issue = Result<'github.list'>['items'][number]

interface Props {
  project: Held<Project>
  chosen: Issue[]
  isOpenAtFirst?: boolean
  /** With nothing, none is wanted any more. */
  onToggle: (issue: Issue | undefined) => void
}

/** Chooses issues, or a pull request. GitHub is asked only once the list is opened, and only for a project that is there. */
export function IssuePicker({ project, chosen, isOpenAtFirst, onToggle }: Props): ReactElement | null {
  const projectId = project.id
  const { repository, problem } = useGitHub(projectId, true) ?? {}
  const [query, setQuery] = useState(isOpenAtFirst ? '' : undefined)
  const [tries, setTries] = useState(0)
  const canAsk = repository && !problem && query !== undefined
  const list = (search?: string): Promise<Result<'github.list'>> =>
    engineOf(project).call('github.list', { projectId, query: search })
  const newest = useRefreshed(canAsk ? projectId : '', tries, () => list())
  const found = useRefreshed(
    canAsk && query ? `${projectId} ${query}` : '',
    0,
    () => list(query?.slice(0, LONGEST_QUERY)),
    TYPING_PAUSE_MS,
  )
  if (!repository) return null
  const ticked = chosen.map(({ number }) => `#${number}`)
  const issues = new Map(
    [...(newest.value?.items ?? []), ...(found.value?.items ?? []), ...chosen].map((one) => [
      `#${one.number}`,
      one,
    ]),
  )

  return (
    <Picker
      label="Issue or pull request"
      icon={<CircleDot />}
      placeholder={chosen.length > 1 ? `${chosen.length} issues` : 'GitHub'}
      value={chosen.length === 1 ? ticked[0] : undefined}
      ticked={ticked}
      staysOpen={chosen[0]?.kind === 'issue'}
      choices={[
        ...Array.from(issues, ([key, { title, kind }]) => ({
          value: key,
          label: `${key} ${title}`,
          note: kind === 'pull' ? 'pull request' : 'issue',
        })),
        ...(chosen.length > 0 ? [{ value: '', label: 'None' }] : []),
      ]}
      whenEmpty={problem ?? newest.error ?? (newest.value ? undefined : 'Asking GitHub…')}
      footnote={found.error ?? `${repository} · Several issues make a task each.`}
      isOpenAtFirst={isOpenAtFirst}
      onQuery={(typed) => {
        setQuery(typed.trim())
        if (!typed && newest.error) setTries(tries + 1)
      }}
      onChange={(key) => onToggle(issues.get(key))}
    />
  )
}
