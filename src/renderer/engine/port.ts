import { EngineClient } from '@shared/client'
import { PORT_CHANNEL } from '@shared/desktop'
import { desktop } from '../desktop'

function receivePort(): Promise<MessagePort> {
  return new Promise((resolve) => {
    window.addEventListener('message', function onMessage({ source, data, ports: [port] }) {
      if (source !== window || data !== PORT_CHANNEL || !port) return
      window.removeEventListener('message', onMessage)
      resolve(port)
    })
    desktop.requestPort()
  })
}

export async function openPortClient(onClose: () => void): Promise<EngineClient> {
  const port = await receivePort()
  const client = new EngineClient((message) => port.postMessage(message))
  // A number is the engine asking how much this page has taken.
  port.addEventListener('message', ({ data }) =>
    typeof data === 'number' ? port.postMessage(data) : client.receive(data),
  )
  port.addEventListener('close', () => {
    client.close()
    onClose()
  })
  port.start()
  return client
}
