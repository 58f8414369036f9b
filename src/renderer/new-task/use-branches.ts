import { useEffect, useState } from 'react'
import type { Result } from '@shared/contract'
import { engineOf } from '../engine/connection'

const NONE: Result<'projects.branches'> = { branches: [] }

export function useBranches(projectId: string, host: string): Result<'projects.branches'> {
  const [found, setFound] = useState<Record<string, Result<'projects.branches'>>>({})
  useEffect(() => {
    engineOf({ host })
      .call('projects.branches', { id: projectId })
      .then((result) => setFound((before) => ({ ...before, [projectId]: result })))
      // Starting the task will say what is wrong.
      .catch(() => undefined)
  }, [projectId, host])
  return found[projectId] ?? NONE
}
