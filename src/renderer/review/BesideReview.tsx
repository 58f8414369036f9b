import type { ReactElement, ReactNode } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import type { Task } from '@shared/model'
import { useIsPhone } from '../browser/phone'
import type { Held } from '../engine/store'
import { NARROWEST_REVIEW, useReviewWidth } from '../workspace/side-panels'
import { useWorkspace } from '../workspace/store'
import { ReviewPanel } from './ReviewPanel'

/** A task's panes, with its review beside them or in their place while that is shown. */
export function BesideReview({ task, children }: { task?: Held<Task>; children: ReactNode }): ReactElement {
  const width = useReviewWidth()
  const isShown = task !== undefined && width > 0
  const isPhone = useIsPhone()
  const isWide = (useWorkspace((state) => state.isReviewWide) || isPhone) && isShown
  return (
    <Group className="min-w-0 flex-1">
      {!isWide && (
        <Panel id="panes" minSize={200}>
          {children}
        </Panel>
      )}
      {isShown && !isWide && (
        <Separator aria-label="Resize review" className="w-px bg-line-strong hover:bg-accent" />
      )}
      {isShown && (
        <Panel
          id="review-panel"
          defaultSize={isWide ? undefined : width}
          minSize={isPhone ? undefined : NARROWEST_REVIEW}
        >
          <ReviewPanel task={task} />
        </Panel>
      )}
    </Group>
  )
}
