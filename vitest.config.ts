import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

const EVERY_TEST = [
  'src/**/*.test.ts',
  'scripts/**/*.test.mjs',
  'e2e/engine/*.test.ts',
  ...(process.env.MUSTER_TEST_FULL ? ['e2e/{full,portable}/*.test.ts'] : []),
]

/** These need no /proc, no POSIX shell and no symbolic link. */
const PORTABLE_TESTS = [
  'e2e/portable/*.test.ts',
  'src/shared/**/*.test.ts',
  'src/renderer/workspace/*.test.ts',
  'src/main/cli/open-app-plan.test.ts',
  'src/main/desktop/{announcements,cli-install-plan,menu-template}.test.ts',
  'src/main/git/status.test.ts',
  'src/main/processes/windows/*.test.ts',
  'src/main/processes/{ladder,lineage,platforms,posix-systems,system-macos}.test.ts',
  'src/main/providers/{signals,opencode/events}.test.ts',
  'src/main/sessions/state.test.ts',
  'src/main/terminals/{snapshot,viewer}.test.ts',
]

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared') } },
  test: {
    include: process.platform === 'linux' ? EVERY_TEST : PORTABLE_TESTS,
    setupFiles: ['e2e/support/seed.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    tags: [{ name: 'slow', description: 'Left to `npm run test:full`, unless its file is asked for.' }],
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 25 } },
  },
})
