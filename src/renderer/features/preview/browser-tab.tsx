import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { isLoopback } from '@shared/preview'
import { machineName } from '@/engine/host-names'
import { useHostStatuses } from '@/engine/links'
import { LOCAL } from '@/engine/store'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Dialog, DialogFooter } from '@/ui/Dialog'
import { desktop } from '@/ui/desktop'
import { attempt, closeDialog, openDialog } from '@/ui/overlays'
import { addressOfPort, throughForward } from './address'

function OutOfReach({ host, port }: { host: string; port: number }): ReactElement {
  const direct = `${location.hostname}:${port}`
  function tryDirect(): void {
    closeDialog()
    attempt(() => desktop.openLink(`http://${direct}/`))
  }
  return (
    <Dialog title={`Port ${port} is on ${machineName(host)}`}>
      <p className="px-5 pt-2 pb-5 wrap-anywhere text-soft">
        {host === LOCAL
          ? `This browser is on another device, and Muster does not pass a task’s ports on to it. It can reach ${direct} only if the server listens on every address, or your tunnel carries that port too.`
          : `A browser cannot forward a host’s ports. Open this preview in the Muster app, or run ssh -L ${port}:localhost:${port} to that host from this device.`}
      </p>
      <DialogFooter>
        <Button look="quiet" onClick={closeDialog}>
          Close
        </Button>
        {host === LOCAL && (
          <Button look="primary" onClick={tryDirect}>
            Try it anyway
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  )
}

/** Only a browser on the engine's own machine shares its loopback, and with that its forwarded ports. */
function reachableAt(host: string, port: number): string | undefined {
  if (!isLoopback(location.hostname)) return undefined
  if (host === LOCAL) return addressOfPort(port)
  const { forwards } = useHostStatuses.getState().hosts.find(({ name }) => name === host) ?? {}
  const forward = forwards?.find((one) => one.port === port)
  return forward && throughForward(addressOfPort(port), forward.localPort)
}

export async function openInBrowserTab({ host }: Held<Task>, port: number): Promise<void> {
  const address = reachableAt(host, port)
  if (address) await desktop.openLink(address)
  else openDialog(<OutOfReach host={host} port={port} />)
}
