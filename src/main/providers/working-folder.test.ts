import { symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import * as copilot from './copilot/stored'
import { conversationWrittenSince } from './gemini/chats'
import * as qwen from './qwen/stored'

test('conversations are found from a folder that is reached through a link', ({ world }) => {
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
})
