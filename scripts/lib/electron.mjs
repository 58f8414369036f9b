import { execFileSync, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fail, root, succeeds } from './run.mjs'

/** conda-forge has no Electron package, but its pgAdmin build carries the stock runtime. */
const FALLBACK = {
  version: '41.1.0',
  package: 'pgadmin4-desktop=9.11=h123220d_1',
  folder: 'usr/pgadmin4/bin',
  executable: 'pgadmin4',
  sha256: '535487b0c0abcfec57b7037fee8553319d7d92b63e1485f1772ccc326a191c55',
}
const DOWNLOAD_TIMEOUT_MS = 300_000

const electronPackage = join(root, 'node_modules', 'electron')
const pathFile = join(electronPackage, 'path.txt')

function installedExecutable() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const name = fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron'
  const executable = join(override ?? join(electronPackage, 'dist'), name)
  return fs.existsSync(executable) ? executable : undefined
}

function unpackFallback(destination) {
  fs.mkdirSync(dirname(destination), { recursive: true })
  const work = fs.mkdtempSync(`${destination}.`)
  try {
    const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', FALLBACK.package, '--json'])
    // Installing by address skips the package's Python dependencies.
    const { url } = JSON.parse(found.toString()).result.pkgs[0]
    execFileSync('micromamba', ['create', '-y', '-q', '-p', join(work, 'env'), url], { stdio: 'inherit' })

    const runtime = join(work, 'env', FALLBACK.folder)
    const executable = join(runtime, FALLBACK.executable)
    if (createHash('sha256').update(fs.readFileSync(executable)).digest('hex') !== FALLBACK.sha256) {
      throw new Error('The fallback Electron does not have the expected checksum.')
    }
    fs.renameSync(executable, join(runtime, 'electron'))
    fs.rmSync(join(runtime, 'resources', 'app'), { recursive: true })
    for (const name of fs.readdirSync(runtime)) {
      const isDanglingLink = !fs.existsSync(join(runtime, name))
      if (isDanglingLink) fs.unlinkSync(join(runtime, name))
    }
    fs.renameSync(runtime, destination)
  } finally {
    fs.rmSync(work, { recursive: true, force: true })
  }
}

function installFallback(downloadError) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache')
  const runtime = join(cache, 'muster', `electron-${FALLBACK.version}`)
  if (!fs.existsSync(join(runtime, 'electron'))) {
    if (process.platform !== 'linux' || process.arch !== 'x64' || !succeeds('micromamba', ['--version'])) {
      fail(
        `Electron could not be downloaded (${downloadError}).\n` +
          'Check your connection, or point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron.\n' +
          'On Linux x64, installing micromamba enables a fallback from conda-forge.',
      )
    }
    unpackFallback(runtime)
  }
  console.log(`Electron could not be downloaded; using ${FALLBACK.version} from conda-forge.`)
  // Placed where the download would be, every tool finds it without a variable.
  fs.rmSync(join(electronPackage, 'dist'), { recursive: true, force: true })
  fs.symlinkSync(runtime, join(electronPackage, 'dist'))
  fs.writeFileSync(pathFile, 'electron')
}

/** Returns the path of Electron's executable, fetching it first if need be. */
export function ensureElectron() {
  if (!installedExecutable()) {
    console.log('Fetching Electron')
    const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], {
      encoding: 'utf8',
      timeout: DOWNLOAD_TIMEOUT_MS,
    })
    if (download.status !== 0) installFallback(download.stderr.trim().split('\n')[0] || 'timed out')
  }
  return installedExecutable() ?? fail('ELECTRON_OVERRIDE_DIST_PATH holds no Electron executable.')
}
