// Usage: npm test [-- checks | unit [FILTER...] | app [FILTER...] | windows [FILTER...] | soak [files | backlog | app] | bench [FILTER...]]
import { build } from './lib/build.mjs'
import { condaProgram, findProgram } from './lib/conda.mjs'
import { prepareDeb } from './lib/deb-root.mjs'
import { ensureElectron } from './lib/electron.mjs'
import { installCopies } from './lib/installs.mjs'
import { ensurePackages } from './lib/packages.mjs'
import { checkReference } from './lib/reference.mjs'
import { isRoot, run, succeeds, tool } from './lib/run.mjs'
import { DISPLAY_LIBRARIES, TEST_PROGRAMS, ensureSystemPackages } from './lib/system.mjs'
import { vitestUnderWine } from './lib/wine/run.mjs'
import { checkWorkflow } from './lib/workflow.mjs'

const isLinux = process.platform === 'linux'
const isFull = process.argv.includes('--full')
const [only, ...filters] = process.argv.slice(2).filter((arg) => arg !== '--full')
const env = { ...process.env, ...(isFull && { MUSTER_TEST_FULL: '1' }) }

await ensurePackages()
await ensurePackages('e2e/agents')
// Its lock file lacks other platforms' optional packages, which `npm ci` would refuse. The versions are still held to.
if (isLinux && isFull) await ensurePackages('e2e/agents/more', ['install', '--no-save'])
await ensureSystemPackages([...DISPLAY_LIBRARIES, ...TEST_PROGRAMS, 'chromium'])
if (isLinux && isFull) await ensurePackages('e2e/hooks')
if (isFull) await ensureSystemPackages(['gnupg', 'pre-commit'])
// conda-forge's gh is years newer than Debian's. The tests pass with either.
if (isLinux && !findProgram('gh', true)) await ensureSystemPackages(['gh'])
const electron = ensureElectron()

/** Where the system allows it, tests get a network with nothing but loopback. */
const loopbackOnly = ['unshare', '-nm', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
const offline = isRoot && succeeds(loopbackOnly[0], [...loopbackOnly.slice(1), 'true']) ? loopbackOnly : []
const display = isLinux ? ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24'] : []

const playwright = (...options) =>
  run([...offline, ...display, ...tool('@playwright/test', 'playwright'), 'test', ...options], { env })

// Electron's own Node is the runtime that ships, and Node 20 has no SQLite.
const vitest = (files, { prefix = [], more = {} } = {}) =>
  run([...offline, ...prefix, electron, tool('vitest')[1], 'run', ...files], {
    env: { ...env, ...more, ELECTRON_RUN_AS_NODE: '1' },
  })

/** Those of a file that is asked for by name all run. */
function withoutSlow(flag) {
  if (isFull || filters.length > 0) return []
  console.log('Skipped: the tests that are tagged as slow, which "npm run test:full" runs.')
  return [flag]
}

const soaks = {
  files() {
    env.MUSTER_MODEL_STEPS ??= '10000'
    return vitest(['e2e/engine/file-model.test.ts'])
  },
  backlog() {
    env.MUSTER_BACKLOG_TASKS ??= '200'
    return vitest(['e2e/engine/backlog-soak.test.ts'])
  },
  app() {
    env.MUSTER_SOAK_FAULTS ??= '1002'
    return playwright('soak.spec')
  },
}

const stages = {
  async checks() {
    await run([...tool('oxfmt'), '--check'])
    await run([...tool('oxlint'), '-c', 'oxlint.config.mjs', '--type-aware', '--deny-warnings'])
    for (const part of ['shared', 'main', 'preload', 'renderer']) {
      await run([...tool('typescript', 'tsc'), '-p', `src/${part}`])
    }
    await run([...tool('knip'), '--no-progress'])
    await checkReference()
    await checkWorkflow(isFull)
  },
  async unit() {
    const runs = (file) =>
      isLinux && isFull && (filters.length === 0 || filters.some((filter) => file.includes(filter)))
    const installs = runs('e2e/full/installed.test.ts') && { MUSTER_TEST_INSTALLS: await installCopies() }
    const deb = runs('e2e/full/deb.test.ts') && { MUSTER_TEST_DEB: await prepareDeb() }
    const pwsh = isLinux && { MUSTER_TEST_PWSH: findProgram('pwsh', isFull, 'powershell') ?? '' }
    const git = isLinux &&
      isFull && {
        MUSTER_TEST_NEWEST_GIT: condaProgram('git', true) ?? '',
        MUSTER_TEST_LEFTHOOK: findProgram('lefthook', true) ?? '',
      }
    const mise = isLinux && isFull && { MUSTER_TEST_MISE: findProgram('mise', true) ?? '' }
    const more = { ...installs, ...deb, ...git, ...pwsh, ...mise }
    await vitest([...filters, ...withoutSlow('--tags-filter=!slow')], {
      prefix: installs || deb ? display : [],
      more,
    })
  },
  app: () => playwright(...filters, ...withoutSlow('--grep-invert=@slow')),
  windows: () =>
    process.platform === 'win32'
      ? vitest(filters)
      : vitestUnderWine(filters, { isRequired: only === 'windows' }),
  async soak() {
    for (const name of filters.length > 0 ? filters : Object.keys(soaks)) {
      if (!(name in soaks))
        throw new Error(`No soak "${name}". Choose from ${Object.keys(soaks).join(', ')}.`)
      await soaks[name]()
    }
  },
  bench: () => ensureSystemPackages(['tmux']).then(() => playwright('--config', 'bench', ...filters)),
}

if (only && !(only in stages))
  throw new Error(`No stage "${only}". Choose from ${Object.keys(stages).join(', ')}.`)
if (!isLinux) console.log('Skipped: the app tests need Linux.')
await build()
for (const name of only
  ? [only]
  : ['checks', 'unit', ...(isLinux ? ['app'] : []), ...(isLinux && isFull ? ['windows'] : [])]) {
  console.log(`\n== ${name}`)
  await stages[name]()
}
