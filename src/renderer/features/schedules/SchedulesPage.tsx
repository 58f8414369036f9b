import { Plus } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { useSchedules } from '@/engine/schedules'
import { localHost, useHostNames } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { TitleBar } from '@/shell/TitleBar'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { stepRow } from '@/ui/RowButton'
import { isBrowser } from '@/ui/desktop'
import { onKeys } from '@/ui/keys'
import { openDialog, useOverlays } from '@/ui/overlays'
import { ScheduleRow } from './ScheduleRow'
import { newSchedule } from './actions'

function endsWithApp(state: EngineState): boolean {
  const { settingsFile, life } = localHost(state)
  return !isBrowser && !settingsFile.settings.keepRunning && life?.mode === 'app'
}

export function SchedulesPage(): ReactElement {
  const schedules = useSchedules()
  const warnsOfQuit = useEngine(endsWithApp) && schedules.some(({ host, pause }) => host === LOCAL && !pause)
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const page = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (!hasDialog) page.current?.focus()
  }, [hasDialog])

  return (
    <>
      <TitleBar>
        <h1 className="mr-auto truncate font-semibold">Schedules</h1>
        {schedules.length > 0 && (
          <Button onClick={newSchedule}>
            <Plus />
            New schedule
          </Button>
        )}
      </TitleBar>
      {useHostNames().map((host) => (
        <LostBar key={host} host={host} consequence="Its schedules may be out of date here." />
      ))}
      <div
        ref={page}
        role="group"
        aria-label="Schedules"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto outline-none"
        onKeyDown={onKeys({ ArrowDown: () => stepRow(1), ArrowUp: () => stepRow(-1) })}
      >
        {schedules.length === 0 ? (
          <Empty
            title="No task recurs yet"
            text="A schedule queues the same task again and again: update the dependencies each Monday, look for flaky tests each night."
          >
            <Button look="primary" onClick={newSchedule}>
              New schedule
            </Button>
          </Empty>
        ) : (
          <div className="mx-auto flex max-w-220 flex-col gap-3 px-6 pt-4 pb-6 phone:px-3">
            <ul className="divide-y overflow-hidden rounded-lg border">
              {schedules.map((schedule) => (
                <ScheduleRow key={schedule.id} schedule={schedule} />
              ))}
            </ul>
            {warnsOfQuit && (
              <p className="px-0.5 text-xs text-faint">
                Runs are missed while Muster is closed, unless you{' '}
                <button
                  type="button"
                  className="underline decoration-dotted underline-offset-2 hover:text-ink"
                  onClick={() =>
                    openDialog(
                      <SettingsDialog page="Desktop" topic="Keep agents running when Muster quits" />,
                    )
                  }
                >
                  keep agents running in the background
                </button>
                .
              </p>
            )}
          </div>
        )}
      </div>
    </>
  )
}
