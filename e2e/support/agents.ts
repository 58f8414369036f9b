import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { ModelServer } from './model-server'
import { ROOT } from './world'
import type { World } from './world'

const current = (path: string) => join(ROOT, 'e2e/agents/node_modules', path)
export const more = (path: string) => join(ROOT, 'e2e/agents/more/node_modules', path)

/** Only `trusted` folders are trusted beforehand; their worktrees are not. */
export function installClaude(
  world: World,
  model: ModelServer,
  trusted: string[],
  executable = current('.bin/claude'),
) {
  symlinkSync(executable, join(world.bin, 'claude'))
  Object.assign(world.env, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  })
  const projects = Object.fromEntries(trusted.map((path) => [path, { hasTrustDialogAccepted: true }]))
  world.write('home/.claude.json', JSON.stringify({ hasCompletedOnboarding: true, projects }))
  // Current releases start in a mode that approves most things by themselves.
  if (executable === current('.bin/claude'))
    world.settings({ providers: { claude: { args: ['--permission-mode', 'manual'] } } })
}

export function installCodex(
  world: World,
  model: ModelServer,
  trusted: string[],
  executable = current('.bin/codex'),
) {
  symlinkSync(executable, join(world.bin, 'codex'))
  world.env.SCRIPTED_KEY = 'dummy'
  const lines = [
    'model = "scripted-model"',
    'model_provider = "scripted"',
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    'features = { plugins = false, daemon_updates = false }',
    '[model_providers.scripted]',
    'name = "scripted"',
    `base_url = "${model.url}/v1"`,
    'env_key = "SCRIPTED_KEY"',
    'wire_api = "responses"',
    'request_max_retries = 0',
    'stream_max_retries = 1',
    ...trusted.map((path) => `[projects."${path}"]\ntrust_level = "trusted"`),
  ]
  world.write('home/.codex/config.toml', `${lines.join('\n')}\n`)
}
