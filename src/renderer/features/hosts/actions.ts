import { engineOf } from '@/engine/connection'
import { LOCAL } from '@/engine/store'
import { desktop } from '@/ui/desktop'

export const retryHost = (name: string): Promise<unknown> => engineOf().call('hosts.retry', { name })

/** Opens a port that a task listens on. One on another machine is forwarded first. */
export async function openListeningPort(name: string, port: number): Promise<void> {
  const { localPort } =
    name === LOCAL ? { localPort: port } : await engineOf().call('hosts.forward', { name, port })
  await desktop.openLink(`http://localhost:${localPort}`)
}
