// Usage: npm run package [-- [TARGET...] [--out FOLDER] [--no-build]]
import { readFileSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build } from './lib/build.mjs'
import { ensureElectron } from './lib/electron.mjs'
import { packageConfig } from './lib/package-config.mjs'
import { ensurePackages } from './lib/packages.mjs'
import { fail, root, succeeds } from './lib/run.mjs'

const TARGETS = { linux: ['dir', 'AppImage', 'deb'], darwin: ['dir', 'dmg', 'zip'], win32: ['dir', 'nsis'] }

/** On Linux the checkout's own Electron is packaged, which works offline and may be the fallback. */
function localElectron() {
  if (process.platform !== 'linux') return {}
  const electronDist = realpathSync(dirname(ensureElectron()))
  return { electronDist, electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim() }
}

async function main() {
  const { values, positionals: targets } = parseArgs({
    allowPositionals: true,
    options: { out: { type: 'string', default: join(root, 'dist') }, 'no-build': { type: 'boolean' } },
  })
  const known = TARGETS[process.platform] ?? []
  const unknown = targets.find((target) => !known.includes(target))
  if (unknown) throw new Error(`No target "${unknown}" on this system. Choose from ${known.join(', ')}.`)

  if (process.platform === 'linux' && (targets.length === 0 || targets.includes('deb'))) {
    if (!succeeds('dpkg-deb', ['--version']))
      throw new Error('The deb needs dpkg-deb. Install dpkg, or name another target.')
    process.env.CUSTOM_FPM_PATH = join(root, 'scripts', 'deb.mjs')
  }

  await ensurePackages()
  const { Arch, Platform, build: pack } = await import('electron-builder')
  const config = { ...packageConfig(process.env, (arch) => Arch[arch]), ...localElectron() }
  config.directories.output = resolve(values.out)
  if (!values['no-build']) await build()
  await pack({
    projectDir: root,
    targets: Platform.current().createTarget(targets.length > 0 ? targets : null, Arch[process.arch]),
    publish: 'never',
    config,
  })
  console.log(`Packaged into ${config.directories.output}`)
}

await main().catch((error) => fail(`Could not package Muster: ${error.message}`))
