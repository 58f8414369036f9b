import { PORT_CHANNEL } from '@shared/desktop'
import { desktop } from '@/ui/desktop'
import type { Wire, WireEvents } from './wire'

function receivePort(key: string): Promise<MessagePort> {
  return new Promise((resolve) => {
    window.addEventListener('message', function onMessage({ source, data, ports: [port] }) {
      if (source !== window || data !== `${PORT_CHANNEL} ${key}` || !port) return
      window.removeEventListener('message', onMessage)
      resolve(port)
    })
    desktop.requestPort(key)
  })
}

export async function openPort(key: string, { receive, closed }: WireEvents): Promise<Wire> {
  const port = await receivePort(key)
  // A number is the engine asking how much this page has taken.
  port.addEventListener('message', ({ data }) =>
    typeof data === 'number' ? port.postMessage(data) : receive(data),
  )
  port.addEventListener('close', closed)
  port.start()
  return { send: (message) => port.postMessage(message), close: () => port.close() }
}
