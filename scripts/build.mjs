import { build } from './lib/build.mjs'
import { ensureElectron } from './lib/electron.mjs'
import { ensurePackages } from './lib/packages.mjs'
import { isRoot } from './lib/run.mjs'
import { DISPLAY_LIBRARIES, ensureSystemPackages } from './lib/system.mjs'

await ensurePackages()
// Even without a window, Electron's binary loads these. Building does not need them, so nobody is stopped here.
if (isRoot) await ensureSystemPackages(DISPLAY_LIBRARIES)
ensureElectron()
await build()
console.log('Built into out/')
