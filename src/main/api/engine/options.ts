import type { EngineMode } from '@shared/remote-contract'

export interface EngineOptions {
  /** The data folder. */
  home: string
  /** In place of the data folder's own. */
  settingsPath?: string
  /** The folder with the built worker, supervisor and hook scripts. */
  scripts: string
  /** How a second engine's refusal names this one. */
  owner: string
  mode: EngineMode
  /** Serves browsers, whatever the settings say. */
  web?: { port?: number }
  /** Its owner shuts it down: it was asked to end, `now` or once `idle`, or it is `unused`. */
  onStop: (why: 'now' | 'idle' | 'unused') => void
  /** A terminal launch already has the user's environment. */
  startedFromTerminal: boolean
  /** In place of the setting. */
  heartbeatSeconds?: number
  log: (line: string) => void
}
