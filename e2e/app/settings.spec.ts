import { expect } from '@playwright/test'
import { test } from '../support/app'

test(
  'the palette finds every setting, and a bad value is explained beside its field',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { page } = app
    await app.palette('terminal text size')
    await expect(page.getByLabel('Terminal text size')).toBeFocused()

    for (const [label, bad, why, good] of [
      ['Terminal text size', '900', 'Must be at most 32.', '14'],
      ['Worktree folder', 'trees', 'Must be a full path, such as ~/muster.', '~/trees'],
      [
        'Shell',
        'absent -l',
        'There is no program "absent".',
        `/bin/bash --rcfile ${world.write('rc', 'PS1="own$ "')}`,
      ],
    ]) {
      const field = page.getByLabel(label, { exact: true })
      await field.fill(bad)
      await app.press('Enter')
      await expect(field).toHaveAccessibleDescription(why)
      await expect(page.getByRole('alert')).toHaveCount(1)
      if (label === 'Worktree folder') await app.review('settings-problem')
      await field.fill(good)
      await app.press('Enter')
      await expect.poll(() => world.read('data/settings.json')).toContain(good)
    }

    const rows: string[][] = []
    for (const tab of await page.getByRole('dialog').getByRole('tab').all()) {
      await tab.click()
      const name = await tab.innerText()
      const labels = page.getByRole('tabpanel', { name }).locator('[data-setting]')
      for (const label of await labels.evaluateAll((all) => all.map((row) => row.dataset.setting)))
        rows.push([label, name])
    }
    await app.button('Done').click()
    expect(rows.length).toBeGreaterThan(25)
    await app.shortcut('K')
    for (const [label, name] of rows) {
      await page.getByRole('combobox').fill(label)
      await expect(page.getByRole('option', { name: `${label} ${name}`, exact: true })).toBeVisible()
    }
    await page.getByRole('combobox').fill('font')
    await app.review('palette-settings')
    await app.press('Escape')

    await app.addProject(world.repository())
    await app.newShellTask('Explore')
    await expect(app.screen()).toContainText('own$')
  },
)

test(
  'a profile that is opened before the agents are found keeps its permissions',
  { tag: '@slow' },
  async ({ world, launch }) => {
    world.settings({ profiles: [{ name: 'Planner', provider: 'claude', permissions: 'plan' }] })
    world.write('home/.bashrc', 'until [ -e ~/go ]; do sleep 0.05; done\n')
    const app = await launch()
    await app.shortcut('Comma')
    await app.page.getByRole('tab', { name: 'Profiles' }).click()
    await app.button('Edit').click()
    world.write('home/go', '')
    await expect(app.page.getByLabel('Permissions')).toHaveValue('plan')
  },
)
