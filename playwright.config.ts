import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e/app',
  // One display has one keyboard focus and one clipboard.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
