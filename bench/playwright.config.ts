import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../test-results',
  globalTeardown: './medians.ts',
  workers: 1,
  timeout: 600_000,
  reporter: 'list',
})
