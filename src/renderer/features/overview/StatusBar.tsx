import { CircleStop, Hourglass, Layers2, Server, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { isAtWork, needOf } from '@shared/agents'
import type { Stage } from '@shared/stage'
import { plural } from '@shared/text'
import { hostNames, localHost, useHostNames, whatNeedsYou } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { Slot } from '@/shell/Slot'
import { runCommand } from '@/shell/commands/run'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { StateIcon } from '@/ui/StateIcon'
import { openDialog } from '@/ui/overlays'

declare module '@/shell/feature' {
  interface Slots {
    /** In the status bar, after the counts. */
    status: object
  }
}

const COUNTED = [
  { look: 'waiting', words: (count: number) => (count === 1 ? 'needs you' : 'need you') },
  { look: 'busy', words: () => 'working' },
  { look: 'review', words: () => 'to review' },
] as const

function countsOf(state: EngineState): number[] {
  const inStage = (wanted: Stage): number =>
    Object.values(state.tasks).filter(({ stage, archived }) => stage === wanted && !archived).length
  const withoutTask = Object.values(state.sessions).filter(
    (one) => !one.taskId && isAtWork(one) && !needOf(one),
  )
  return [whatNeedsYou(state).count, inStage('working') + withoutTask.length, inStage('review')]
}

function Note({
  page,
  className = 'hover:text-ink',
  children,
}: {
  page: string
  className?: string
  children: ReactNode
}): ReactElement {
  return (
    <button
      type="button"
      className={`flex min-w-0 items-center gap-1.5 ${className}`}
      onClick={() => openDialog(<SettingsDialog page={page} />)}
    >
      {children}
    </button>
  )
}

function Warning({ text, page }: { text: string; page: string }): ReactElement {
  return (
    <Note page={page} className="text-warn">
      <TriangleAlert />
      <span className="truncate">{text}</span>
    </Note>
  )
}

function HostsNote(): ReactElement | null {
  const count = useHostNames().length - 1
  const lost = useEngine(
    useShallow((state) => hostNames(state).filter((host) => !state.hosts[host]?.isConnected)),
  )
  if (count === 0) return null
  if (lost.length > 0)
    return (
      <Warning
        text={`${lost.length > 1 ? `${lost.length} hosts are` : `${lost[0]} is`} not connected`}
        page="Hosts"
      />
    )
  return (
    <Note page="Hosts">
      <Server />
      {plural(count, 'host')}
    </Note>
  )
}

function EngineNote(): ReactElement {
  const { mode = 'app', isRetiring } = useEngine((state) => localHost(state).life) ?? {}
  const waits = mode === 'app' ? 'Moves to the background once idle' : 'The engine is replaced once idle'
  return (
    <>
      {(isRetiring || mode !== 'app') && (
        <Note page="Desktop">
          {isRetiring ? <Hourglass /> : <Layers2 />}
          <span className="truncate">{isRetiring ? waits : 'Engine in the background'}</span>
        </Note>
      )}
      <button
        type="button"
        className="flex items-center gap-1.5 hover:text-ink"
        onClick={() => runCommand('app.stopEverything')}
      >
        <CircleStop />
        Stop everything
      </button>
    </>
  )
}

export function StatusBar(): ReactElement {
  const counts = useEngine(useShallow(countsOf))
  const { isConnected, settingsFile, environmentProblem } = useEngine(localHost)
  return (
    <footer className="flex h-7 shrink-0 items-center gap-4 border-t bg-panel px-4 text-xs whitespace-nowrap text-faint">
      {COUNTED.map(({ look, words }, index) => (
        <span key={look} className="flex items-center gap-1.5 tabular-nums">
          <span className={counts[index] ? 'scale-85' : 'scale-85 opacity-50 grayscale'}>
            <StateIcon look={look} />
          </span>
          {counts[index]} {words(counts[index] ?? 0)}
        </span>
      ))}
      <Slot name="status" />
      <span className="flex-1" />
      {settingsFile.problems.length > 0 && <Warning text="The settings file has a problem" page="General" />}
      {environmentProblem && <Warning text="Your shell's environment could not be read" page="Providers" />}
      {isConnected ? (
        <>
          <HostsNote />
          <EngineNote />
        </>
      ) : (
        <span role="alert" className="text-bad">
          Reconnecting; states are out of date
        </span>
      )}
    </footer>
  )
}
