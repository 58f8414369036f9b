import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol } from 'electron'
import { CONTENT_TYPES } from '@shared/content-types'

const SCHEME = 'muster-page'
const BUILT_FILE = /^\/(assets\/)?[\w-][\w.-]*$/

export const PAGES_ORIGIN = `${SCHEME}://app`

/** Read here, because `net.fetch` of a file makes a start slower. */
async function builtFile(folder: string, path: string): Promise<Response> {
  const type = CONTENT_TYPES[extname(path)]
  if (!type || !BUILT_FILE.test(path)) return Response.error()
  return readFile(join(folder, path)).then(
    (content) => new Response(content, { headers: { 'content-type': type } }),
    () => Response.error(),
  )
}

/** Unlike `file:`, a scheme of its own has compiled code cached, and reaches no other file. Call it before the app is ready. */
export function servePages(folder: string): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
  app.once('ready', () => protocol.handle(SCHEME, ({ url }) => builtFile(folder, new URL(url).pathname)))
}
