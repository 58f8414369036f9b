import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { App } from 'electron'
import { LINK_SCHEME } from '@shared/links'
import { replaceFile } from '../store/files'
import { ENTRY_NAME, desktopEntry, execLine, readEntry } from './desktop-entry'
import type { Installation } from './installation'
import type { RunProgram } from './run-program'

const MIME_TYPE = `x-scheme-handler/${LINK_SCHEME}`

const isRegisteredByPackage = ({ env, executable, isPackaged }: Installation): boolean =>
  isPackaged &&
  (env.XDG_DATA_DIRS || '/usr/local/share:/usr/share')
    .split(':')
    .map((folder) => readEntry(join(folder, 'applications', 'muster.desktop')))
    .some((entry) => entry.includes(MIME_TYPE) && entry.includes(executable))

async function registerEntry(installation: Installation, run: RunProgram): Promise<void> {
  const { env, userHome } = installation
  const path = join(env.XDG_DATA_HOME || join(userHome, '.local', 'share'), 'applications', ENTRY_NAME)
  if (isRegisteredByPackage(installation)) return rmSync(path, { force: true })

  const exec = execLine(installation, '%u')
  const entry = desktopEntry(installation, exec, 'NoDisplay=true', `MimeType=${MIME_TYPE};`)
  const isCurrent = readEntry(path) === entry
  if (!isCurrent) replaceFile(path, entry, 0o644)
  // A handler that the user has chosen since then stays.
  if (isCurrent && (await run(['xdg-mime', 'query', 'default', MIME_TYPE])).trim()) return
  await run(['xdg-mime', 'default', ENTRY_NAME, MIME_TYPE])
}

/** Makes this copy the one that opens muster:// links. */
export async function registerLinks(
  installation: Installation,
  system: Pick<App, 'setAsDefaultProtocolClient'>,
  run: RunProgram,
): Promise<void> {
  const { platform, isPackaged, executable, args } = installation
  if (platform !== 'darwin' && platform !== 'win32') return registerEntry(installation, run)
  if (platform === 'darwin' && !isPackaged) throw new Error('macOS gives links only to the installed app.')
  const isDone =
    platform === 'darwin'
      ? system.setAsDefaultProtocolClient(LINK_SCHEME)
      : // After "--", a link that breaks out of its quotes still cannot add a switch.
        system.setAsDefaultProtocolClient(LINK_SCHEME, executable, [...args, '--'])
  if (!isDone) throw new Error('The system refused.')
}
