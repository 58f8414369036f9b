import { Pause, Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { backlogOf, slotsInUse } from '@/engine/backlog'
import { localHost } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { runCommand } from '@/shell/commands/run'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { StateIcon } from '@/ui/StateIcon'
import { isBrowser } from '@/ui/desktop'
import { openDialog } from '@/ui/overlays'
import { useIsPaused } from './pausing'

const ITEM = 'flex items-center gap-1.5 tabular-nums hover:text-ink'

function endsWithApp(state: EngineState): boolean {
  const { settingsFile, life, backlog } = localHost(state)
  if (isBrowser || settingsFile.settings.keepRunning || life?.mode !== 'app' || backlog?.pause) return false
  return Object.values(state.tasks).some(
    ({ host, stage, when }) => host === LOCAL && stage === 'backlog' && when === 'queued',
  )
}

const showSetting = (page: string, topic: string): void =>
  openDialog(<SettingsDialog page={page} topic={topic} />)

/** The backlog's part of the status bar. */
export function BacklogStatus(): ReactElement | null {
  const waiting = useEngine((state) => backlogOf(state).waiting)
  const slots = useEngine(slotsInUse)
  const warnsOfQuit = useEngine(endsWithApp)
  const isPaused = useIsPaused()
  if (waiting === 0 && !isPaused) return null
  return (
    <>
      <button type="button" className={ITEM} onClick={() => runCommand('go.board')}>
        <span className="scale-85">
          <StateIcon look="queued" />
        </span>
        {waiting.toLocaleString('en')} in the backlog
      </button>
      {slots && (
        <button
          type="button"
          className={`${ITEM} max-lg:hidden`}
          onClick={() => showSetting('General', 'Tasks working at once')}
        >
          {slots} in use
        </button>
      )}
      <button
        type="button"
        className={isPaused ? `${ITEM} text-warn` : ITEM}
        onClick={() => runCommand(isPaused ? 'backlog.resume' : 'backlog.pause')}
      >
        {isPaused ? <Play className="size-3!" /> : <Pause className="size-3!" />}
        {isPaused ? 'Paused · Resume' : 'Pause'}
      </button>
      {warnsOfQuit && (
        <button
          type="button"
          className="min-w-0 truncate underline decoration-dotted underline-offset-2 hover:text-ink max-md:hidden"
          onClick={() => showSetting('Desktop', 'Keep agents running when Muster quits')}
        >
          Quitting pauses the backlog
        </button>
      )}
    </>
  )
}
