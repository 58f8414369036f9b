import { useEffect } from 'react'
import { create } from 'zustand'
import type { Result } from '@shared/contract'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'

type Status = Result<'github.status'>

const useStatuses = create<Record<string, Status | undefined>>(() => ({}))
const asking = new Set<string>()

export const isOnGitHub = (projectId: string): boolean =>
  Boolean(useStatuses.getState()[projectId]?.repository)

export async function checkGitHub(projectId: string): Promise<void> {
  const project = useEngine.getState().projects[projectId]
  if (!project?.isGit || asking.has(projectId)) return
  asking.add(projectId)
  try {
    useStatuses.setState({ [projectId]: await engineOf(project).call('github.status', { projectId }) })
  } finally {
    asking.delete(projectId)
  }
}

/** A project is asked about once. With `looksAgain`, so is one that had no remote or had a problem. */
export function useGitHub(projectId: string, looksAgain = false): Status | undefined {
  useEffect(() => {
    const known = useStatuses.getState()[projectId]
    // A project that cannot be read says so elsewhere, and gets no GitHub controls.
    if (!known || (looksAgain && (!known.repository || known.problem)))
      checkGitHub(projectId).catch(() => undefined)
  }, [projectId, looksAgain])
  return useStatuses((statuses) => statuses[projectId])
}
