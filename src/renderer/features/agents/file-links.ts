// The editor is a feature above this one, so it leaves here the way to reach it.
import { useMemo } from 'react'
import { useEngine } from '@/engine/store'
import type { FileLinks } from '@/ui/markdown/file-links'

let linksIn: ((taskId: string) => FileLinks) | undefined

export function provideFileLinks(provider: (taskId: string) => FileLinks): void {
  linksIn = provider
}

/** Nothing for a session without a task. */
export function useFileLinks(sessionId: string): FileLinks | undefined {
  const taskId = useEngine((state) => state.sessions[sessionId]?.taskId)
  return useMemo(() => (taskId ? linksIn?.(taskId) : undefined), [taskId])
}
