// Prints the path of Electron for an installed `muster` command.
import { ensureCachedElectron } from './lib/electron.mjs'

console.log(ensureCachedElectron())
