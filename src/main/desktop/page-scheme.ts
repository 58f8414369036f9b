import { join } from 'node:path'
import { app, protocol } from 'electron'

const SCHEME = 'muster-page'
const BUILT_FILE = /^\/(assets\/)?[\w-][\w.-]*$/
const NOT_FOUND = -6

export const PAGES_ORIGIN = `${SCHEME}://app`

/** Unlike `file:`, a scheme of its own has compiled code cached, and reaches no other file. Call it before the app is ready. */
export function servePages(folder: string): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
  // Its successor, `handle`, loads Node's fetch and copies each file through this thread: 100 ms of a start.
  app.once('ready', () =>
    protocol.registerFileProtocol(SCHEME, ({ url }, respond) => {
      const { pathname } = new URL(url)
      respond(BUILT_FILE.test(pathname) ? join(folder, pathname) : { error: NOT_FOUND })
    }),
  )
}
