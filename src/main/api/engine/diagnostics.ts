import { arch, cpus, homedir, release, totalmem } from 'node:os'
import type { EngineMode } from '@shared/remote-contract'
import { settingsSchema } from '@shared/settings'
import { formatBytes } from '@shared/text'
import { withoutSecrets } from '../../processes/secrets'
import type { LogFile } from './log-file'
import type { Processes } from '../../processes/processes'
import type { Catalogue } from '../../providers/catalogue'
import type { SettingsStore } from '../../store/settings'
import type { Store } from '../../store/store'

interface Needed {
  store: Store
  settings: SettingsStore
  catalogue: Catalogue
  processes: Processes
  version: string
}

const LOG_LINES = 100

const tally = (words: string[]): string =>
  Array.from(Map.groupBy(words, String), ([word, all]) => `${all.length} ${word}`).join(', ') || 'none'

/** What a bug report needs. It holds no prompt, title, screen or text from the settings. */
export async function diagnose(parts: Needed, mode: EngineMode, log: LogFile): Promise<string> {
  const { store, settings, catalogue, processes, version } = parts
  const { providers, problem } = await catalogue.list({})
  const defaults: Record<string, unknown> = settingsSchema.parse({})
  const changed = Object.entries(settings.current)
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key]))
    .map(([key, value]) =>
      typeof value === 'number' || typeof value === 'boolean' ? `${key}=${value}` : key,
    )
  const agents = providers.filter((one) => one.installed && one.kind === 'agent')
  const lines = [
    `Muster ${version}, ${mode} engine, up ${Math.round(process.uptime() / 60)} min, ${formatBytes(process.memoryUsage.rss())}`,
    `${process.platform} ${release()} ${arch()}, ${cpus().length} cores, ${formatBytes(totalmem())}`,
    `Node ${process.versions.node}, Electron ${process.versions.electron ?? 'none'}`,
    `Agents: ${agents.map((one) => `${one.id} ${one.version ?? '?'}`).join(', ') || 'none'}`,
    `Projects: ${store.projects.all().length}`,
    `Tasks: ${tally(store.tasks.all().map(({ archived }) => (archived ? 'archived' : 'active')))}`,
    `Sessions: ${tally(store.sessions.all().map((one) => `${one.provider} ${one.mode} ${one.state} (${one.evidence})`))}`,
    `Changed settings: ${changed.join(', ') || 'none'}`,
    ...[problem ?? [], settings.read().problems, store.notices.all().map(({ text }) => text)].flat(),
    '',
    ...log.tail(LOG_LINES),
  ]
  const text = withoutSecrets(lines.join('\n').trim(), (await processes.environment()).env)
  return homedir().length > 1 ? text.replaceAll(homedir(), '~') : text
}
