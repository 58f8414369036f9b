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
  value: Issue | undefined
  isOpenAtFirst?: boolean
  onChange: (issue: Issue | undefined) => void
}

/** Chooses an issue or a pull request. GitHub is asked only once the list is opened, and only for a project that is there. */
export function IssuePicker({ project, value, isOpenAtFirst, onChange }: Props): ReactElement | null {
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
  const issues = new Map(
    [...(value ? [value] : []), ...(newest.value?.items ?? []), ...(found.value?.items ?? [])].map((one) => [
      `#${one.number}`,
      one,
    ]),
  )

  return (
    <Picker
      label="Issue or pull request"
      icon={<CircleDot />}
      placeholder="GitHub"
      value={value && `#${value.number}`}
      choices={[
        ...Array.from(issues, ([key, { title, kind }]) => ({
          value: key,
          label: `${key} ${title}`,
          note: kind === 'pull' ? 'pull request' : 'issue',
        })),
        ...(value ? [{ value: '', label: 'None' }] : []),
      ]}
      whenEmpty={problem ?? newest.error ?? (newest.value ? undefined : 'Asking GitHub…')}
      footnote={found.error ?? repository}
      isOpenAtFirst={isOpenAtFirst}
      onQuery={(typed) => {
        setQuery(typed.trim())
        if (!typed && newest.error) setTries(tries + 1)
      }}
      onChange={(key) => onChange(issues.get(key))}
    />
  )
}
