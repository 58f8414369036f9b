import { ArrowDown, ArrowUp, Cloud, CloudOff, RefreshCw } from 'lucide-react'
import { Popover } from 'radix-ui'
import type { ReactElement } from 'react'
import type { Project, Upstream } from '@shared/model'
import { capitalised } from '@shared/text'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { formatMoment } from '@/ui/format'
import { handBack } from '@/ui/hand-back'
import { attempt } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'
import { focusWhatWaited } from '@/ui/unasked-focus'
import { describeUpstream, upstreamOf } from './describe'
import { askToPushProject, fetchProject, updateProject } from './project-actions'
import { useUnderWay } from './under-way'

const lastFetch = ({ fetchedAt }: Upstream): string =>
  fetchedAt ? `Last fetched ${formatMoment(fetchedAt)}.` : 'Not fetched yet.'

function Details({ project, upstream }: { project: Held<Project>; upstream: Upstream }): ReactElement {
  const work = useUnderWay((all) => all[project.id])
  return (
    <>
      <div className="flex flex-col gap-1.5 p-3 wrap-anywhere">
        <p role="status">{describeUpstream(project.defaultBranch, upstream)}</p>
        {upstream.hasDiverged && <p className="text-xs text-soft">Update will merge the two.</p>}
        {upstream.problem && (
          <p className="flex gap-1.5 text-xs text-soft select-text">
            <CloudOff className="mt-px" />
            {upstream.problem}
          </p>
        )}
        <p className="text-xs text-faint">{work ? `${capitalised(work)}…` : lastFetch(upstream)}</p>
      </div>
      <div className="flex gap-1.5 border-t p-2 *:flex-1">
        <Button aria-disabled={Boolean(work)} onClick={() => work ?? attempt(() => fetchProject(project))}>
          <RefreshCw />
          Fetch
        </Button>
        <Popover.Close asChild>
          <Button onClick={() => attempt(() => updateProject(project))}>
            <ArrowDown />
            Update
          </Button>
        </Popover.Close>
        <Popover.Close asChild>
          <Button onClick={() => askToPushProject(project)}>
            <ArrowUp />
            Push…
          </Button>
        </Popover.Close>
      </div>
    </>
  )
}

/** How a project's default branch stands to its remote, in the room of a word. */
export function UpstreamMark({ project }: { project: Held<Project> }): ReactElement | null {
  const work = useUnderWay((all) => all[project.id])
  const upstream = upstreamOf(project)
  if (!upstream) return null
  const { ahead, behind, problem } = upstream
  const summary = sentences(
    describeUpstream(project.defaultBranch, upstream),
    problem && `Offline. ${lastFetch(upstream)}`,
  )
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={`${project.name}: ${summary}`}
        aria-busy={Boolean(work)}
        title={summary}
        className="flex h-6 min-w-6 shrink-0 items-center justify-center gap-1.5 rounded-md px-1 text-xs text-faint tabular-nums hover:bg-selected hover:text-ink data-[state=open]:bg-selected phone:px-3"
      >
        {work ? (
          `${capitalised(work)}…`
        ) : (
          <>
            {problem && <span>Offline</span>}
            {behind > 0 && <span>↓{behind}</span>}
            {ahead > 0 && <span>↑{ahead}</span>}
            {!problem && ahead + behind === 0 && <Cloud />}
          </>
        )}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`Remote of ${project.name}`}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="floating w-80"
          data-menu
          onCloseAutoFocus={(event) => {
            handBack(event)
            focusWhatWaited()
          }}
        >
          <Details project={project} upstream={upstream} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
