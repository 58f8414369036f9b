import { connect } from 'node:net'
import { join } from 'node:path'
import type { Environment } from '../../processes/environment'
import type { Processes } from '../../processes/processes'
import { dataFolder } from '../../store/home'
import type { SettingsStore } from '../../store/settings'
import type { Store } from '../../store/store'
import { knownPlaces } from '../../tasks/lifecycle/folders'
import { Receipts } from '../../transcripts/receipts'
import { Runtimes } from '../../transcripts/runtimes'
import { Transcripts } from '../../transcripts/transcripts'
import { clientOverLines } from '../rpc/line-client'

export interface TranscriptParts {
  receipts: Receipts
  runtimes: Runtimes
  transcripts: Transcripts
}

interface Given {
  home: string
  scripts: string
  store: Store
  settings: SettingsStore
  processes: Processes
  endpoint: () => Promise<string>
}

export function assembleTranscripts({
  home,
  scripts,
  store,
  settings,
  processes,
  endpoint,
}: Given): TranscriptParts {
  const { system } = processes.trees
  const environment = async (): Promise<Environment> => (await processes.environment()).env
  // The same folder whatever MUSTER_HOME says, so that all of a user's engines meet there.
  const shared = dataFolder({ ...process.env, MUSTER_HOME: undefined }, process.platform)
  const receipts = new Receipts(join(shared, 'runtimes'), system, endpoint)
  const runtimes = new Runtimes({
    store,
    system,
    receipts,
    environment,
    dial(address) {
      const socket = connect(address)
      return { client: clientOverLines(socket, socket), hangUp: () => void socket.destroy() }
    },
  })
  const transcripts = new Transcripts({
    home,
    scripts,
    places: () => knownPlaces(store, settings.current.worktreeRoot),
    runtimes,
    environment,
    settings: () => settings.current,
  })
  store.lifetime.own(settings.changed.on(() => void transcripts.indexing.settingsChanged()))
  return { receipts, runtimes, transcripts }
}
