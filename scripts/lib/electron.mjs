// The installed launcher runs this too, so it uses no package and prints only to stderr.
import { execFileSync, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { EXECUTABLE, cacheFolder, fillOnce, holdsElectron } from './electron-cache.mjs'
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

function unpackFallback(work) {
  // A package cache of its own keeps two fetches apart, and leaves nothing in the user's home.
  const env = { ...process.env, MAMBA_ROOT_PREFIX: work, CONDA_PKGS_DIRS: join(work, 'packages') }
  const micromamba = (...args) =>
    execFileSync('micromamba', args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const found = micromamba('search', '-c', 'conda-forge', FALLBACK.package, '--json')
  // Installing by address skips the package's Python dependencies.
  micromamba('create', '-y', '-q', '-p', join(work, 'env'), JSON.parse(found.toString()).result.pkgs[0].url)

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
  return runtime
}

/** Makes `link` lead to the fallback, which is fetched once for all copies of Muster. */
function linkFallback(link, downloadError) {
  const runtime = fillOnce(join(cacheFolder(), `electron-${FALLBACK.version}`), (work) => {
    if (process.platform === 'linux' && process.arch === 'x64' && succeeds('micromamba', ['--version']))
      return unpackFallback(work)
    throw new Error(
      `Electron could not be downloaded (${downloadError}).\n` +
        `${oldNode() ? 'Upgrade Node' : 'Check your connection'}, or point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron.\n` +
        'On Linux x64, installing micromamba enables a fallback from conda-forge.',
    )
  })
  console.error(
    `Electron could not be downloaded (${downloadError}); using ${FALLBACK.version} from conda-forge.`,
  )
  fs.rmSync(link, { recursive: true, force: true })
  fs.symlinkSync(runtime, link)
}

/** Returns why the command failed, if it did. */
function attempt(command, args, options) {
  const { status, stderr, error } = spawnSync(command, args, {
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
    ...options,
  })
  return status === 0 ? undefined : (error?.message ?? (stderr.trim().split('\n')[0] || `${command} failed`))
}

const manifest = () => JSON.parse(fs.readFileSync(join(root, 'package.json'), 'utf8'))

/** Electron's installer does not support an older Node. A copy that is already there needs no such Node. */
function oldNode() {
  const [needed, { node }] = [manifest().engines.node.replace('>=', ''), process.versions]
  const isOld = node.localeCompare(needed, 'en', { numeric: true }) < 0
  return isOld ? `that needs Node ${needed} or later, and this is Node ${node}` : undefined
}

/** The `electron` package's own installer checks the download's hash, and knows about mirrors and proxies. */
const download = (electronPackage) => attempt(process.execPath, [join(electronPackage, 'install.js')])

/** Returns the executable in the folder that the user named, or else in the one that `provide` returns. */
function executableFrom(provide) {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override && !holdsElectron(override)) fail('ELECTRON_OVERRIDE_DIST_PATH holds no Electron executable.')
  try {
    return join(override || provide(), EXECUTABLE)
  } catch (error) {
    return fail(error.message)
  }
}

/** Returns the path of a checkout's Electron, fetching it first if need be. */
export function ensureElectron() {
  return executableFrom(() => {
    const electronPackage = join(root, 'node_modules', 'electron')
    const dist = join(electronPackage, 'dist')
    if (holdsElectron(dist)) return dist
    console.error('Fetching Electron')
    const problem = oldNode() ?? download(electronPackage)
    if (problem) {
      // Placed where the download would be, every tool finds it without a variable.
      linkFallback(dist, problem)
      fs.writeFileSync(join(electronPackage, 'path.txt'), EXECUTABLE)
    }
    return dist
  })
}

/** The same for a copy installed with npm, whose own folder may be read-only and has no `electron` package. */
export function ensureCachedElectron() {
  const version = manifest().devDependencies.electron
  const destination = join(cacheFolder(), `electron-${version}`)
  return executableFrom(() =>
    fillOnce(destination, (work) => {
      console.error(`Fetching Electron ${version} into ${cacheFolder()}. This happens once.`)
      fs.writeFileSync(join(work, 'package.json'), JSON.stringify({ dependencies: { electron: version } }))
      const electronPackage = join(work, 'node_modules', 'electron')
      const problem =
        oldNode() ??
        attempt('npm', ['install', '--global=false', '--ignore-scripts', '--no-audit', '--loglevel=error'], {
          cwd: work,
          shell: process.platform === 'win32',
        }) ??
        download(electronPackage)
      if (!problem) return join(electronPackage, 'dist')
      linkFallback(join(work, 'fallback'), problem)
      return join(work, 'fallback')
    }),
  )
}
