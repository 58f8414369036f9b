import { Moon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'

/** A state as people see it: an idle agent is told apart by how its last turn ended. */
export type SessionLook = Session['state'] | NonNullable<Session['outcome']> | 'stale'
/** All that has an icon: those, and the stages that only a task has. */
export type Look = SessionLook | 'review' | 'landed' | 'queued' | 'held' | 'stuck'

export const TONES: Record<Look, string> = {
  waiting: 'text-warn',
  busy: 'text-accent',
  failed: 'text-bad',
  done: 'text-good',
  review: 'text-good',
  landed: 'text-soft',
  queued: 'text-faint',
  held: 'text-faint',
  stuck: 'text-warn',
  interrupted: 'text-faint',
  starting: 'text-faint',
  stopping: 'text-faint',
  idle: 'text-faint',
  unknown: 'text-faint',
  exited: 'text-faint',
  stale: 'text-faint',
}

const ring = <circle cx="7" cy="7" r="5.5" />
const dashedRing = <circle cx="7" cy="7" r="5.5" strokeDasharray="1.3 3.02" />

/** Every state has a shape of its own, and none of them moves. */
const SHAPES: Record<Look, ReactElement> = {
  waiting: (
    <>
      <rect
        x="2.6"
        y="2.6"
        width="8.8"
        height="8.8"
        rx="1.2"
        transform="rotate(45 7 7)"
        fill="currentColor"
      />
      <path d="M7 4.2v3.2M7 9.8v.01" className="stroke-canvas" />
    </>
  ),
  busy: (
    <>
      {ring}
      <path d="M7 3.6a3.4 3.4 0 1 1-3.4 3.4H7z" fill="currentColor" stroke="none" />
    </>
  ),
  failed: (
    <>
      {ring}
      <path d="m5 5 4 4m0-4-4 4" />
    </>
  ),
  done: (
    <>
      {ring}
      <path d="m4.7 7.1 1.6 1.6 3-3.2" />
    </>
  ),
  review: (
    <>
      {ring}
      <circle cx="7" cy="7" r="2.4" fill="currentColor" stroke="none" />
    </>
  ),
  landed: (
    <>
      <circle cx="7" cy="7" r="5.5" fill="currentColor" />
      <path d="m4.7 7.1 1.6 1.6 3-3.2" className="stroke-canvas" />
    </>
  ),
  interrupted: (
    <>
      {ring}
      <path d="M5.7 5.2v3.6m2.6-3.6v3.6" />
    </>
  ),
  queued: (
    <>
      {dashedRing}
      <path d="M7 4.5V7l1.7 1.1" />
    </>
  ),
  held: (
    <>
      {dashedRing}
      <path d="M5.7 5.2v3.6m2.6-3.6v3.6" />
    </>
  ),
  stuck: (
    <>
      {dashedRing}
      <path d="M7 4.4v2.8M7 9.5v.01" />
    </>
  ),
  starting: dashedRing,
  stopping: (
    <>
      {dashedRing}
      <path d="M6 6h2v2H6z" />
    </>
  ),
  idle: ring,
  unknown: (
    <>
      {ring}
      <path d="M4.8 7h4.4" />
    </>
  ),
  exited: <rect x="2.8" y="2.8" width="8.4" height="8.4" rx="1.8" />,
  stale: (
    <>
      {ring}
      <path d="m3.2 10.8 7.6-7.6" />
    </>
  ),
}

export function StateIcon({ look }: { look: Look }): ReactElement {
  return (
    <svg
      viewBox="0 0 14 14"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.4"
      strokeLinecap="round"
      strokeLinejoin="round"
      aria-hidden
      className={`size-3.5 shrink-0 overflow-visible ${TONES[look]}`}
    >
      {SHAPES[look]}
    </svg>
  )
}

export function UnreadMark(): ReactElement {
  return <span role="img" aria-label="Unread" className="size-1.5 shrink-0 rounded-full bg-accent" />
}

/** `title` is for where no tooltip says it. */
export function AsleepMark({ title }: { title?: string }): ReactElement {
  return (
    <span role="img" aria-label="Asleep" title={title} className="shrink-0 text-faint">
      <Moon className="size-3" />
    </span>
  )
}
