import { mayBeAtWork } from '@shared/agents'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { machineName } from '@/engine/host-names'
import { hostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { openDialog, toast } from '@/ui/overlays'
import { WorkList } from './WorkList'

/** Resolves to what the user has to know, if all is not known to have stopped. */
const stopOn = (host: string): Promise<string[]> =>
  engineOf({ host })
    .call('engine.stopEverything', {})
    .then(
      ({ stop }) =>
        stop === 'unverified'
          ? [`Some processes on ${machineName(host)} could not be shown to have ended.`]
          : [],
      () => [`Agents on ${machineName(host)} may still be running: it could not be reached.`],
    )

async function stopEverything(): Promise<void> {
  const doubts = (await Promise.all(hostNames().map(stopOn))).flat()
  if (doubts.length > 0) toast(doubts.join(' '), 'error')
  else toast('Everything has stopped.')
}

export async function askToStopEverything(): Promise<void> {
  const { sessions, tasks } = useEngine.getState()
  const agents = [
    ...Object.values(sessions).filter(mayBeAtWork),
    ...Object.values(tasks).filter(({ reviewer }) => reviewer),
  ].filter(({ isStale }) => !isStale)
  if (agents.length === 0) return stopEverything()
  openDialog(
    <FormDialog
      title={`Stop ${plural(agents.length, 'agent')}?`}
      action="Stop everything"
      isDangerous
      onSubmit={stopEverything}
    >
      <WorkList ids={agents.map(({ id }) => id)} />
      <p className="text-soft">Work in progress is cut off. Files and conversations are kept.</p>
    </FormDialog>,
  )
}
