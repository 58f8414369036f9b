import { TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { localHost } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { SettingsDialog } from '../settings/SettingsDialog'
import { StateIcon } from '../state/StateIcon'
import { openDialog } from '../ui/overlays'

const COUNTED = [
  { state: 'busy', word: 'working' },
  { state: 'waiting', word: 'waiting' },
  { state: 'idle', word: 'idle' },
] as const

function Warning({ text, page }: { text: string; page: string }): ReactElement {
  return (
    <button
      type="button"
      className="flex items-center gap-1.5 text-warn"
      onClick={() => openDialog(<SettingsDialog page={page} />)}
    >
      <TriangleAlert />
      {text}
    </button>
  )
}

export function StatusBar(): ReactElement {
  const counts = useEngine(
    useShallow(({ sessions }) =>
      COUNTED.map(({ state }) => Object.values(sessions).filter((session) => session.state === state).length),
    ),
  )
  const { isConnected, settingsFile, environmentProblem } = useEngine(localHost)
  return (
    <footer className="flex h-7 shrink-0 items-center gap-4 border-t bg-panel px-4 text-xs text-faint">
      {COUNTED.map(({ state, word }, index) => (
        <span key={state} className="flex items-center gap-1.5 tabular-nums">
          <span className={counts[index] ? 'scale-85' : 'scale-85 opacity-50 grayscale'}>
            <StateIcon look={state} />
          </span>
          {counts[index]} {word}
        </span>
      ))}
      <span className="flex-1" />
      {settingsFile.problems.length > 0 && <Warning text="The settings file has a problem" page="General" />}
      {environmentProblem && <Warning text="Your shell's environment could not be read" page="Providers" />}
      {isConnected ? (
        <span>local</span>
      ) : (
        <span role="alert" className="text-bad">
          Reconnecting; states may be out of date
        </span>
      )}
    </footer>
  )
}
