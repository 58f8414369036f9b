import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isRoot, run, succeeds } from './run.mjs'
import { ensureSystemPackages } from './system.mjs'

const SUITE = 'trixie'

/**
 * Builds the deb, and a bare Debian that has downloaded what the deb depends on but installed none of it. It needs
 * the registry, so it runs before the tests lose their network. Returns the folder of both, or '' where it cannot.
 */
export async function prepareDeb() {
  if (!isRoot || !succeeds('dpkg-deb', ['--version']) || !succeeds('unshare', ['-mpf', 'true'])) {
    console.log('Skipped: installing the deb, which needs root on Debian, with mount namespaces.')
    return ''
  }
  await ensureSystemPackages(['mmdebstrap', 'debian-archive-keyring'])
  const folder = mkdtempSync(join(tmpdir(), 'muster-deb-test-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  const [dist, system] = [join(folder, 'dist'), join(folder, 'system')]

  console.log(`Building the deb, and a Debian to install it in, in ${folder}`)
  await run(['npm', 'run', 'package', '--', 'deb', '--no-build', '--out', dist], {
    env: { ...process.env, MUSTER_UPDATE_FEED: 'http://127.0.0.1:1/' },
  })
  // In a mount namespace, so that a killed run leaves nothing mounted in a folder that is then removed.
  await run([
    'unshare',
    '-m',
    'mmdebstrap',
    '--quiet',
    '--variant=apt',
    '--include=mount,passwd',
    '--skip=cleanup/apt/lists',
    SUITE,
    system,
  ])
  cpSync(
    join(
      dist,
      readdirSync(dist).find((name) => name.endsWith('.deb')),
    ),
    join(system, 'tmp/package.deb'),
  )
  await run([
    'chroot',
    system,
    'apt-get',
    'install',
    '-qq',
    '--download-only',
    '--no-install-recommends',
    '/tmp/package.deb',
  ])
  return folder
}
