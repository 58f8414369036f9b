import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'

// The manual's picture comes from here; docs/development.md says how.
test('several projects and agents at a glance', { tag: '@slow' }, async ({ world, model, launch }) => {
  const [api, web] = [world.repository('api'), world.repository('web')]
  installClaude(world, model, [api, web])
  installCodex(world, model, [api, web])
  model.scripts.set('login redirect', (dialect, body) => ({
    text: 'The loop comes from `requireSession`: it sends signed-in users back to /login while their cookie is being renewed.\n\nThe fix needs the newer cookie parser, so I will install that first.',
    call: dialect.shell('npm install cookie@1', body),
  }))
  model.scripts.set('Cache the', () => ({
    text: 'Product lookups hit the database on every request. My plan:\n\n1. Put a small LRU cache in front of `findProduct`\n2. Clear an entry when its product changes\n3. Cover both with tests\n\n',
    holds: true,
  }))
  model.scripts.set('dark mode', () => ({ text: 'Reading the theme files.\n', holds: true }))

  world.settings({ notifications: false })
  const app = await launch()
  await app.resize(1440, 820)
  await app.page.emulateMedia({ colorScheme: 'dark' })
  await app.addProject(api)
  await app.newTask('Codex', 'Explain the rate limiter')
  await app.newTask('Codex', 'Cache the product lookups')
  await app.newTask('Claude Code', 'Fix the login redirect')
  await app.addProject(web)
  await app.newTask('Claude Code', 'Write the release notes')
  await app.newTask('Claude Code', 'Add dark mode to settings')
  world.write('home/muster/web/write-the-release-notes/CHANGELOG.md', '# 2.0\n')
  await app.row('login redirect').click()
  await app.row('Cache the').click({ modifiers: ['Alt'] })
  await app.pane(0).click()

  await expect(app.page.locator('[data-state-word]')).toHaveText([
    'Needs you',
    'Working',
    'Idle',
    'Working',
    'To review',
  ])
  await expect(app.screen(0)).toContainText('Do you want to proceed?')
  await expect(app.screen(1)).toContainText('Cover both with tests')
  await app.review('overview')
})
