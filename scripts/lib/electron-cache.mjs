import * as fs from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

/** Where the executable is in an unpacked Electron. */
export const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron'

const ABANDONED_AFTER_MS = 24 * 3600 * 1000

export function cacheFolder(env = process.env, platform = process.platform, home = homedir()) {
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Muster', 'Cache')
  if (platform === 'darwin') return join(home, 'Library', 'Caches', 'Muster')
  return join(env.XDG_CACHE_HOME || join(home, '.cache'), 'muster')
}

export const holdsElectron = (folder) => fs.existsSync(join(folder, EXECUTABLE))

/** A fetch that was killed leaves hundreds of megabytes. */
function removeAbandonedWork(cache) {
  for (const name of fs.readdirSync(cache).filter((entry) => entry.startsWith('fetching-'))) {
    const changedAt = fs.statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs
    if (Date.now() - changedAt > ABANDONED_AFTER_MS)
      fs.rmSync(join(cache, name), { recursive: true, force: true })
  }
}

/**
 * Fills `destination` unless it already holds Electron. `fetch` gets a scratch folder and returns the result's
 * path in it. That arrives by one rename, so nobody sees half of it and of two racers the first wins.
 */
export function fillOnce(destination, fetch) {
  if (holdsElectron(destination)) return destination
  const cache = dirname(destination)
  fs.mkdirSync(cache, { recursive: true })
  removeAbandonedWork(cache)
  const work = fs.mkdtempSync(join(cache, 'fetching-'))
  try {
    const fetched = fetch(work)
    // A cleaner may have taken the executable and left the rest.
    if (fs.lstatSync(destination, { throwIfNoEntry: false }) && !holdsElectron(destination))
      fs.renameSync(destination, join(work, 'damaged'))
    fs.renameSync(fetched, destination)
  } catch (error) {
    if (!holdsElectron(destination)) throw error
  } finally {
    fs.rmSync(work, { recursive: true, force: true })
  }
  return destination
}
