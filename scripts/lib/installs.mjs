import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root, run } from './run.mjs'

/**
 * Installs the working tree into a scratch folder as a user would, from `npm pack` and from a git URL, and
 * returns that folder. It needs the registry, so it runs before the tests lose their network.
 */
export async function installCopies() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-installs-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  const install = (name, source) =>
    run(['npm', 'install', '--global', '--loglevel=error', '--prefix', join(folder, name), source], {
      cwd: folder,
    })

  console.log(`Installing Muster into ${folder}`)
  await run(['npm', 'pack', '--loglevel=error', '--pack-destination', folder])
  await install('pack', join(folder, readdirSync(folder)[0]))

  // A repository of its own, so that changes not yet committed are tested too.
  const repository = join(folder, 'source.git')
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  const git = (...args) => run(['git', ...author, '--git-dir', repository, '--work-tree', root, ...args])
  await run(['git', 'init', '--quiet', '--bare', '--initial-branch=main', repository])
  await git('add', '--all')
  await git('commit', '--quiet', '--no-verify', '--message', 'Snapshot')
  await install('git', `git+${pathToFileURL(repository).href}`)

  // Both at once, into one empty cache.
  const { ELECTRON_OVERRIDE_DIST_PATH: _, ...env } = process.env
  await Promise.all(
    ['pack', 'git'].map((name) =>
      run([process.execPath, join(folder, name, 'lib/node_modules/muster/scripts/fetch-electron.mjs')], {
        env: { ...env, XDG_CACHE_HOME: join(folder, 'cache') },
      }),
    ),
  )
  return folder
}
