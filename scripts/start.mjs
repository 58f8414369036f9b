import { build } from './lib/build.mjs'
import { ensureElectron } from './lib/electron.mjs'
import { ensurePackages } from './lib/packages.mjs'
import { fail, isRoot, root, run, tool } from './lib/run.mjs'
import { DISPLAY_LIBRARIES, ensureSystemPackages, hasDisplay } from './lib/system.mjs'

if (!hasDisplay()) {
  fail(`Muster is a desktop app, and there is no display here (DISPLAY and WAYLAND_DISPLAY are unset).

  On a desktop:          run npm start in a terminal there, or over ssh -X
  On a virtual display:  xvfb-run -a npm start
  Without a window:      npm run build && node out/main/cli.js serve --stdio`)
}

await ensurePackages()
await ensureSystemPackages(DISPLAY_LIBRARIES)
const electron = ensureElectron()

const args = process.argv.slice(2)
// Editors built on Electron leave this set in their terminals.
const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env

// Chromium refuses to start its sandbox as root.
if (args.includes('--dev')) {
  await run([...tool('electron-vite'), 'dev', '--watch', ...(isRoot ? ['--noSandbox'] : [])], {
    env: { ...env, ELECTRON_EXEC_PATH: electron },
  })
} else {
  await build()
  await run([electron, root, ...(isRoot ? ['--no-sandbox'] : []), ...args], { env })
}
