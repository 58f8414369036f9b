// Usage: npm test [-- checks | unit [FILTER...] | app [FILTER...] | bench [FILTER...]]
import { build } from './lib/build.mjs'
import { ensureElectron } from './lib/electron.mjs'
import { ensurePackages } from './lib/packages.mjs'
import { isRoot, run, succeeds, tool } from './lib/run.mjs'
import { DISPLAY_LIBRARIES, TEST_PROGRAMS, ensureSystemPackages } from './lib/system.mjs'

const isFull = process.argv.includes('--full')
const [only, ...filters] = process.argv.slice(2).filter((arg) => arg !== '--full')
const env = { ...process.env, ...(isFull && { MUSTER_TEST_FULL: '1' }) }

await ensurePackages()
await ensurePackages('e2e/agents')
if (isFull) await ensurePackages('e2e/agents/more')
await ensureSystemPackages([...DISPLAY_LIBRARIES, ...TEST_PROGRAMS, 'chromium'])
const electron = ensureElectron()

/** Where the system allows it, tests get a network with nothing but loopback. */
const loopbackOnly = ['unshare', '-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
const offline = isRoot && succeeds(loopbackOnly[0], [...loopbackOnly.slice(1), 'true']) ? loopbackOnly : []
const display = process.platform === 'linux' ? ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24'] : []

const playwright = (...options) =>
  run([...offline, ...display, ...tool('@playwright/test', 'playwright'), 'test', ...options, ...filters], {
    env,
  })

const stages = {
  async checks() {
    await run([...tool('oxfmt'), '--check'])
    await run([...tool('oxlint'), '--type-aware', '--deny-warnings'])
    for (const part of ['shared', 'main', 'preload', 'renderer']) {
      await run([...tool('typescript', 'tsc'), '-p', `src/${part}`])
    }
  },
  // Electron's own Node is the runtime that ships, and Node 20 has no SQLite.
  unit: () =>
    run([...offline, electron, tool('vitest')[1], 'run', ...filters], {
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    }),
  app: () => playwright(),
  bench: () => playwright('--config', 'bench'),
}

if (only && !(only in stages))
  throw new Error(`No stage "${only}". Choose from ${Object.keys(stages).join(', ')}.`)
await build()
for (const name of only ? [only] : ['checks', 'unit', 'app']) {
  console.log(`\n== ${name}`)
  await stages[name]()
}
