import { useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { isUnsettled } from '@shared/findings'
import type { Finding } from '@shared/findings'
import { useEveryFinding } from '../findings/store'
import { commentsOf, useComments } from './comment-store'
import type { Remark } from './sections'

/** A task's findings and unsent comments, by path. Typing in one changes nothing here. */
export function useRemarks(
  taskId: string,
  isWanted: boolean,
): Map<string | undefined, (Remark & { finding?: Finding })[]> {
  const spots = useComments(useShallow((all) => commentsOf(taskId, all).map(({ spot }) => spot)))
  const findings = useEveryFinding(taskId)
  return useMemo(() => {
    const all = [
      ...findings
        .filter(isUnsettled)
        .map((finding) => ({ id: finding.id, path: finding.path, spot: finding.spot, finding })),
      ...spots.map((spot) => ({ id: spot.id, path: spot.path, spot })),
    ]
    return Map.groupBy(isWanted ? all : [], ({ path }) => path)
  }, [spots, findings, isWanted])
}
