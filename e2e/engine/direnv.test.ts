import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../support/fixtures'
import {
  NOTES_WITH,
  NOTES_WITHOUT,
  notesOfOneLife,
  notingRepository,
  runIn,
} from '../support/folder-environment'

const ENVRC = 'export GREETING=hello\nPATH_add bin\ntouch ~/loaded\n'

test('an .envrc reaches agents, set-up, Run and both checks once it is allowed, and an agent’s edit of it never runs', async ({
  world,
  engine,
}) => {
  const repository = notingRepository(world, { '.envrc': ENVRC })
  expect(await notesOfOneLife(engine, repository, { first: '' })).toEqual({
    notes: NOTES_WITHOUT,
    warnings: [expect.stringContaining('run "direnv allow"')],
  })
  expect(existsSync(world.path('home/loaded'))).toBe(false)

  runIn(world, repository, 'direnv', 'allow')
  expect(await notesOfOneLife(engine, repository, { '.envrc': 'touch ~/edited' })).toEqual({
    notes: NOTES_WITH,
    warnings: [],
  })
  expect(existsSync(world.path('home/edited'))).toBe(false)
})
