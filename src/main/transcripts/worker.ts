// The thread that reads stored conversations. One serves clients, and a second builds the index.
import { parentPort, workerData } from 'node:worker_threads'
import { MusterError, messageOf } from '@shared/errors'
import { openIndex } from './index/database'
import { Indexer } from './index/indexer'
import { Library } from './library'
import type { Home } from './stored'
import type { FromWorker, Services, ToWorker } from './worker-client'

const indexPath = workerData as string
const post = (message: FromWorker): void => parentPort?.postMessage(message)
let indexer: Indexer | undefined

const services: Services = Object.assign(
  new Library(indexPath, (subscription, change) => post({ subscription, change })),
  {
    sync: (homes: Home[]) =>
      (indexer ??= new Indexer(openIndex(indexPath))).sync(homes, (progress) => post({ progress })),
  },
)

parentPort?.on('message', ({ id, method, argument }: ToWorker) => {
  const call = async (): Promise<unknown> =>
    (services[method] as (given: unknown) => unknown).call(services, argument)
  call().then(
    (result) => post({ id, result }),
    (error: unknown) =>
      post({
        id,
        error: { kind: error instanceof MusterError ? error.kind : 'failed', message: messageOf(error) },
      }),
  )
})
