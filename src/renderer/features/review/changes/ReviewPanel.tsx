import { Maximize2, Minimize2, X } from 'lucide-react'
import { Tabs } from 'radix-ui'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { useWorkspace } from '@/shell/store'
import { IconButton } from '@/ui/Button'
import { CheckpointsTab } from '../checkpoints/CheckpointsTab'
import { useFollowedReviews } from '../findings/store'
import { PullTab } from '../github/PullTab'
import { useGitHub } from '../github/status'
import { ChangesTab } from './ChangesTab'
import { ViewOptions } from './ViewOptions'
import { REVIEW_ID, hideReview, toggleWide } from './show'
import { useReview } from './store'
import type { ReviewTab } from './store'
import { useLastLook } from './use-last-look'

export function ReviewPanel({ task }: { task: Held<Task> }): ReactElement {
  const gitHub = useGitHub(task.projectId, true)
  const hasPull = Boolean(gitHub?.repository && task.worktree)
  const tab = useReview((state) => (state.tab === 'pull' && !hasPull ? 'changes' : state.tab))
  const isWide = useWorkspace((state) => state.isPanelWide)
  const onShown = useLastLook(task)
  useFollowedReviews(task)
  const tabs = { changes: 'Changes', checkpoints: 'Checkpoints', ...(hasPull && { pull: 'Pull request' }) }

  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => useReview.setState({ tab: next as ReviewTab })}>
      <aside
        id={REVIEW_ID}
        aria-label="Review"
        tabIndex={-1}
        className="flex h-full flex-col bg-canvas outline-none"
      >
        <div className="flex h-8.5 shrink-0 items-center gap-1 border-b bg-panel pr-2 phone:h-11.25">
          <Tabs.List
            aria-label="Review"
            className="mr-auto flex h-full min-w-0 overflow-x-auto overflow-y-hidden"
          >
            {Object.entries(tabs).map(([value, name]) => (
              <Tabs.Trigger
                key={value}
                value={value}
                className="shrink-0 px-3 whitespace-nowrap text-faint hover:text-ink data-[state=active]:text-ink data-[state=active]:shadow-[inset_0_-2px_var(--color-accent)]"
              >
                {name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {tab !== 'pull' && <ViewOptions />}
          <IconButton
            label={isWide ? 'Show the agent beside' : 'Fill the window'}
            className="phone:hidden"
            onClick={toggleWide}
          >
            {isWide ? <Minimize2 /> : <Maximize2 />}
          </IconButton>
          <IconButton label="Hide review" command="view.review" onClick={hideReview}>
            <X />
          </IconButton>
        </div>
        <Tabs.Content value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
          {tab === 'changes' && <ChangesTab task={task} onShown={onShown} />}
          {tab === 'checkpoints' && <CheckpointsTab task={task} />}
          {tab === 'pull' && <PullTab task={task} problem={gitHub?.problem} />}
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  )
}
