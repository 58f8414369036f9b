import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { carryOver } from './carry-over'

function folders(prefix = '') {
  const parent = mkdtempSync(join(tmpdir(), 'muster-(env)-'))
  onTestFinished(() => rmSync(parent, { recursive: true }))
  const [project, root] = [join(parent, 'api'), join(parent, 'task')]
  const [source, checkout] = [join(project, prefix), join(root, prefix)]
  for (const folder of [source, checkout]) mkdirSync(folder, { recursive: true })
  return { project, root, source, checkout }
}

test('paths in the repository move to the worktree, and no others', () => {
  const place = folders('apps/web')
  const { project, root } = place
  const changes = {
    PATH: `${project}/bin:${project}/own-tools:/usr/bin`,
    DATABASE: `sqlite://${project}/apps/web/dev.db`,
    SIBLING: `${project}-docs/x`,
    HOOKS: `${project}/.git/hooks`,
    GONE: null,
  }
  expect(carryOver(changes, { PATH: `${project}/own-tools:/usr/bin` }, place)).toEqual({
    ...changes,
    PATH: `${root}/bin:${project}/own-tools:/usr/bin`,
    DATABASE: `sqlite://${root}/apps/web/dev.db`,
  })
})

test('a task’s own .env beats the project’s, but adds no variable', () => {
  const place = folders()
  writeFileSync(join(place.source, '.env'), 'DB=shared\nMODE=overridden')
  writeFileSync(join(place.checkout, '.env'), 'DB=own\nMODE=own\nNODE_OPTIONS=added')
  expect(carryOver({ DB: 'shared', MODE: 'from-envrc' }, {}, place)).toEqual({
    DB: 'own',
    MODE: 'from-envrc',
  })
})
