import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import config from '../oxlint.config.mjs'

const REFUSED = {
  'renderer/ui/a.ts': '@/engine/store',
  'renderer/engine/a.ts': '../shell/store',
  'renderer/shell/a.ts': '@/features/hosts/a',
  'renderer/features/agents/a.ts': '@/features/tasks/a',
  'renderer/features/tasks/a.ts': '../review/a',
  'renderer/features/settings/a.ts': '@/app/features',
  'renderer/features/unlisted/a.ts': '@/ui/Button',
  'renderer/app/a.ts': 'node:fs',
  'main/git/a.ts': '../tasks/a',
  'main/api/a.ts': 'electron',
}
const ALLOWED = {
  'renderer/shell/b.ts': '@/engine/store',
  'renderer/features/review/b.ts': '@/features/tasks/a',
  'renderer/app/b.ts': '@/features/settings/a',
  'main/tasks/b.ts': '../git/a',
}

test('the linter refuses each import that points up, and no other', { tags: ['linux'] }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-layers-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, '.oxlintrc.json'), JSON.stringify({ overrides: config.overrides }))
  for (const [file, imported] of Object.entries({ ...REFUSED, ...ALLOWED })) {
    mkdirSync(dirname(join(folder, 'src', file)), { recursive: true })
    writeFileSync(join(folder, 'src', file), `export { thing } from '${imported}'\n`)
  }
  const { stdout } = spawnSync(process.execPath, [resolve('node_modules/oxlint/bin/oxlint'), '-f', 'json'], {
    cwd: folder,
    encoding: 'utf8',
  })
  const refused = JSON.parse(stdout).diagnostics.map(({ filename }) => filename.replace('src/', ''))
  expect(new Set(refused)).toEqual(new Set(Object.keys(REFUSED)))
})
