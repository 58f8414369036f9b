import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import { RemotePicker } from '@/features/projects/upstream/RemotePicker'
import { whatGoesAlong } from '@/features/projects/upstream/describe'
import { Checkbox } from '@/ui/Checkbox'
import { sentences } from '@/ui/sentences'

interface Props {
  task: Task
  /** Absent while nothing is to be pushed. */
  remote?: string
  onChange: (remote: string | undefined) => void
}

export function PushChoice({ task: { projectId, base }, remote, onChange }: Props): ReactElement | null {
  const project = useEngine((state) => state.projects[projectId])
  const { remotes = [] } = project ?? {}
  const [picked, setPicked] = useState<string>()
  const offered = picked ?? remotes[0]
  if (!project || !offered) return null

  function pick(name: string): void {
    setPicked(name)
    if (remote) onChange(name)
  }

  return (
    <div>
      <div className="flex flex-wrap items-center gap-2 wrap-anywhere">
        <Checkbox isOn={remote !== undefined} onChange={(isOn) => onChange(isOn ? offered : undefined)}>
          Also push {base} to {remotes.length === 1 && offered}
        </Checkbox>
        <RemotePicker remotes={remotes} value={offered} onChange={pick} />
      </div>
      {remote && (
        <p className="mt-1 text-xs text-soft">
          {sentences(whatGoesAlong(project, base, remote), `It lands only if ${remote} takes the push.`)}
        </p>
      )}
    </div>
  )
}
