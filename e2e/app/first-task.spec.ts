import { existsSync } from 'node:fs'
import { expect } from '@playwright/test'
import { test } from '../support/app'

test('a set-up is offered with the project, before its first task and on that task, which it then sets up', async ({
  world,
  launch,
}) => {
  const repository = world.repository('api', {
    '.gitignore': '.env\nnode_modules',
    'package.json': '{"scripts": {"test": "vitest", "dev": "vite"}}',
    'pnpm-lock.yaml': '',
  })
  world.write(`${repository}/.env`, 'SECRET=1')
  world.script('pnpm', 'echo "pnpm $*" >> ~/ran')
  const app = await launch()
  const { page } = app
  const offer = page.getByRole('region', { name: 'Proposed set-up' })

  await app.shortcut('O')
  await page.getByLabel('Folder', { exact: true }).fill(repository)
  await app.press('Enter')
  await expect(offer).toContainText(/\.env.*pnpm install.*pnpm run dev.*pnpm test/)
  await app.review('offer')
  await app.press('Enter')
  await app.press('Escape')

  await app.shortcut('N')
  await expect(offer).toContainText('pnpm install')
  await app.press('Escape')
  await app.newShellTask('Explore')
  await expect(page.getByRole('main')).toContainText('Nothing was installed or copied')
  expect(world.read('home/ran')).toBe('')

  await app.button('Set up…').click()
  await expect(page.getByLabel('Also set up “Explore” now')).toBeChecked()
  await page.getByLabel('Keep it out of the repository').check()
  await app.button('Use this set-up').click()
  await expect.poll(() => world.read('home/ran')).toBe('pnpm install --frozen-lockfile\n')
  expect(world.read('home/muster/api/explore/.env')).toBe('SECRET=1')
  expect(existsSync(`${repository}/muster.json`)).toBe(false)
  await expect(page.getByRole('main')).not.toContainText(/Nothing was installed|Setting up/)

  await app.palette('project settings')
  await page.getByLabel('Set-up commands').fill('pnpm again')
  await page.getByLabel('Keep it out of the repository').uncheck()
  await page.getByLabel('Also set up “Explore” now').check()
  await app.review('offer-settings')
  await app.button('Save').click()
  await expect.poll(() => world.read('home/ran')).toContain('pnpm again')
  expect(world.read(`${repository}/muster.json`)).toContain('pnpm test')
})
