import { symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { trustsFolder } from './claude/stored'
import * as copilot from './copilot/stored'
import { conversationWrittenSince } from './gemini/chats'
import * as qwen from './qwen/stored'

test(
  'conversations are found from a folder that is reached through a link',
  { tags: ['posix'] },
  ({ world }) => {
    const [real, link] = [world.home, world.path('link')]
    symlinkSync(real, link)
    world.write(`home/.qwen/projects/${real.replace(/[^a-z\d]/gi, '-')}/chats/a1.jsonl`, '')
    world.write('home/.copilot/session-state/b2/events.jsonl', '')
    world.write('home/.copilot/session-state/b2/workspace.yaml', `cwd: ${real}\n`)
    world.write('home/.gemini/projects.json', JSON.stringify({ projects: { [real]: 'slug' } }))
    world.write('home/.gemini/tmp/slug/chats/session-c3.jsonl', '{"sessionId":"c3"}\n')

    const env = { ...world.env, GEMINI_CLI_HOME: world.home }
    expect([
      qwen.latestIn(link, env),
      copilot.latestIn(link, env),
      conversationWrittenSince(0, undefined, link, env),
    ]).toEqual(['a1', 'b2', 'c3'])
  },
)

test('on Windows, an agent’s own spelling of a folder is that folder', ({ world, skip }) => {
  skip(process.platform !== 'win32', 'Elsewhere a folder has one spelling.')
  const folder = world.path('Work')
  const projects = { [folder.toLowerCase().replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } }
  world.write('home/.claude.json', JSON.stringify({ projects }))
  world.write('home/.gemini/projects.json', JSON.stringify({ projects: { [folder.toLowerCase()]: 'slug' } }))
  world.write('home/.gemini/tmp/slug/chats/session-c3.jsonl', '{"sessionId":"c3"}\n')
  expect([
    trustsFolder(world.path('Work/api'), world.env),
    trustsFolder(world.path('Workshop'), world.env),
    conversationWrittenSince(0, undefined, folder, world.env),
  ]).toEqual([true, false, 'c3'])
})
