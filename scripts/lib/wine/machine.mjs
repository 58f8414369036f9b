// A Debian 13 of its own, for its Wine 10: Debian 12's is too old for Node 24.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from '../electron-cache.mjs'
import { run } from '../run.mjs'
import { ensureSystemPackages } from '../system.mjs'

export const cache = join(cacheFolder(), 'windows')
const system = join(cache, 'debian')
const prefix = join(cache, 'prefix')
export const driveC = join(prefix, 'drive_c')

/** Runs `make` unless the folder is whole and was made for this `version`. */
export async function makeOnce(folder, version, make) {
  const stamp = `${folder}.made`
  if (fs.existsSync(folder) && fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === version) return
  for (const path of [stamp, folder]) fs.rmSync(path, { recursive: true, force: true })
  fs.mkdirSync(folder, { recursive: true })
  await make(folder)
  fs.writeFileSync(stamp, version)
}

/** Its mounts, its network of loopback alone and all its processes end with the script. */
export function inMachine(script, env = {}, args = []) {
  const enter = [
    'ip link set lo up',
    'mkdir -p "$0/prefix"',
    'mount --bind "$1" "$0/prefix"',
    'mount -t proc proc "$0/proc"',
    'mount --rbind /dev "$0/dev"',
    'shift',
    'exec chroot "$0" "$@"',
  ]
  const variables = {
    PATH: '/usr/lib/wine:/usr/bin',
    HOME: '/tmp',
    XDG_RUNTIME_DIR: '/tmp',
    LANG: 'C.UTF-8',
    WINEPREFIX: '/prefix',
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mshtml,winedbg.exe=',
    ...env,
  }
  const inside = [
    'env',
    '-i',
    ...Object.entries(variables).map((pair) => pair.join('=')),
    'bash',
    '-c',
    script,
  ]
  const apart = ['unshare', '--net', '--mount', '--pid', '--fork', '--kill-child']
  return run([...apart, 'sh', '-c', enter.join(' && '), system, prefix, ...inside, 'wine', ...args])
}

export async function ensureMachine() {
  await makeOnce(system, 'trixie', async () => {
    await ensureSystemPackages(['mmdebstrap', 'debian-archive-keyring'])
    await run(['mmdebstrap', '--quiet', '--variant=apt', '--include=wine,wine64', 'trixie', system])
  })
  // Without the override it would ask to download Mono.
  await makeOnce(prefix, 'wine 10', () =>
    inMachine('wine64 wineboot -i 2>/dev/null && wineserver -w', { WINEDLLOVERRIDES: 'mscoree,mshtml=' }),
  )
}
