import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readFileSync, readdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import electron from 'electron/package.json'
import { expect } from 'vitest'
import { installedMuster } from '../../../e2e/support/commands'
import { test } from '../../../e2e/support/fixtures'
import { ELECTRON, ROOT } from '../../../e2e/support/world'
import type { World } from '../../../e2e/support/world'
import { devDependencies, engines, files } from '../../../package.json'

/** The files that npm would install, with no Electron beside them. */
function copyWithoutElectron(world: World, node = '22.12.0'): string {
  for (const name of [...files.filter((path) => !path.startsWith('resources')), 'package.json'])
    cpSync(join(ROOT, name), world.path('copy', name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), world.path('node_modules'))
  delete world.env.ELECTRON_OVERRIDE_DIST_PATH
  // A newer Node would run the engine itself.
  const oldNode = world.write(
    'old-node.cjs',
    `if (!process.versions.electron) Object.defineProperty(process.versions, 'node', { value: '${node}' })`,
  )
  return world.script(
    'muster',
    `NODE_OPTIONS='--require ${oldNode}' exec node ${world.path('copy/out/main/cli.js')} "$@"`,
  )
}

test('two first runs at once fetch Electron, and stdout holds only the protocol', async ({ world }) => {
  const muster = copyWithoutElectron(world)
  const installer = world.write(
    'install.js',
    `console.log('Downloading'); require('fs').symlinkSync(${JSON.stringify(dirname(ELECTRON))}, __dirname + '/dist')`,
  )
  world.script(
    'npm',
    `echo added 1 package; cat package.json > ${world.root}/asked-$$
     until [ "$(ls ${world.root}/asked-* | wc -l)" = 2 ]; do sleep 0.05; done
     mkdir -p node_modules/electron; cp ${installer} node_modules/electron`,
  )
  const serve = async (name: string) => {
    const child = spawn(muster, ['serve', '--stdio'], {
      env: { ...world.env, MUSTER_HOME: world.path(name) },
    })
    child.stdin.end('{"jsonrpc":"2.0","id":1,"method":"system.ping"}\n')
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return { answer: JSON.parse(stdout), stderr }
  }

  for (const { answer, stderr } of await Promise.all([serve('first'), serve('second')])) {
    expect(answer).toEqual({ jsonrpc: '2.0', id: 1, result: {} })
    expect(stderr).toContain(`Fetching Electron ${devDependencies.electron}`)
  }
  expect(readdirSync(world.path('home/.cache/muster'))).toEqual([`electron-${devDependencies.electron}`])
  expect((await serve('third')).stderr).not.toContain('Fetching')
})

test('a failed fetch gives the cause and the remedies, and leaves nothing', async ({ world }) => {
  const muster = installedMuster(world, copyWithoutElectron(world))
  world.script('npm', 'echo "npm error code ENOTFOUND" >&2; exit 1')
  world.script('micromamba', 'exit 127')
  await expect(muster('serve', '--stdio')).rejects.toThrow(/ENOTFOUND[^]*ELECTRON_OVERRIDE_DIST_PATH/)
  expect(readdirSync(world.path('home/.cache/muster'))).toEqual([])
})

test('a Node that is too old for Electron’s installer is named before anything is fetched', async ({
  world,
}) => {
  const muster = installedMuster(world, copyWithoutElectron(world, '22.9.0'))
  world.script('npm', `touch ${world.path('fetched')}`)
  world.script('micromamba', 'exit 127')
  await expect(muster('serve', '--stdio')).rejects.toThrow(
    /needs Node 22\.12 or later, and this is Node 22\.9\.0[^]*Upgrade Node/,
  )
  expect(readdirSync(world.root)).not.toContain('fetched')
})

test('the Node that Muster asks for is the one that its Electron does', () => {
  const needed = engines.node.replace('>=', '')
  expect(electron.engines.node).toBe(`>= ${needed}.0`)
  for (const page of ['README.md', 'docs/installing.md'])
    expect(readFileSync(join(ROOT, page), 'utf8')).toContain(`Node ${needed} or later`)
})

test('an app that ends as it starts is reported with what it printed, and only that', async ({ world }) => {
  const muster = installedMuster(world, copyWithoutElectron(world))
  world.write('data/app.log', 'An earlier run\n')
  const electron = world.write(
    'own/electron',
    '#!/bin/sh\necho "mode=$ELECTRON_RUN_AS_NODE." >&2; exit 3\n',
    0o755,
  )
  Object.assign(world.env, {
    ELECTRON_OVERRIDE_DIST_PATH: dirname(electron),
    ELECTRON_RUN_AS_NODE: '1',
    DISPLAY: 'none',
  })
  await expect(muster()).rejects.toThrow('muster: The app ended as it started (exit code 3).\nmode=.')
})
