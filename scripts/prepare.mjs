// npm runs this before it packs the project or installs it from git, and after installing a checkout's packages.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { build } from './lib/build.mjs'
import { undoLinkToClone } from './lib/global-git-install.mjs'
import { CALLER_BUILDS, ensurePackages } from './lib/packages.mjs'
import { root } from './lib/run.mjs'

if (!process.env[CALLER_BUILDS]) {
  // For a global install, npm leaves the build tools out.
  if (!existsSync(join(root, 'node_modules', 'electron-vite'))) await ensurePackages()
  await build()
  await undoLinkToClone()
}
