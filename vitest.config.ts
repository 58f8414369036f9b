import { resolve } from 'node:path'
import { defaultExclude, defineConfig } from 'vitest/config'
import { NEEDS } from './e2e/support/needs.ts'
import { PATIENCE } from './e2e/support/until.ts'

const isWindows = process.platform === 'win32'
if (isWindows) console.log('Skipped, since nobody has seen them pass on Windows: tests tagged "slow"')
const unmet = NEEDS.filter(({ isMet }) => !isMet)
for (const { tag, what, files } of unmet)
  console.log([`Skipped, since they need ${what}:`, ...files, `tests tagged "${tag}"`].join('\n  '))

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@': resolve('src/renderer') } },
  test: {
    include: [
      'src/**/*.test.ts',
      'scripts/**/*.test.mjs',
      'e2e/engine/*.test.ts',
      ...(process.env.MUSTER_TEST_FULL ? ['e2e/full/*.test.ts'] : []),
      // On Linux, the other suites show most of what these do.
      ...(process.env.MUSTER_TEST_FULL || process.platform !== 'linux' ? ['e2e/portable/*.test.ts'] : []),
    ],
    exclude: [...defaultExclude, ...unmet.flatMap(({ files }) => files)],
    setupFiles: ['e2e/support/seed.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    tags: [
      {
        name: 'slow',
        description: 'Left to `npm run test:full`, unless its file is asked for.',
        ...(isWindows && { skip: true }),
      },
      ...NEEDS.map(({ tag, what, isMet }) => ({
        name: tag,
        description: `Needs ${what}.`,
        ...(!isMet && { skip: true }),
      })),
    ],
    maxWorkers: 2,
    testTimeout: 120_000 * PATIENCE,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 * PATIENCE, interval: 25 } },
  },
})
