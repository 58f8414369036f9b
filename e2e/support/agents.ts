import { join } from 'node:path'
import type { ModelServer } from './model-server'
import { ELECTRON, ROOT, isWindows } from './world'
import type { World } from './world'

const current = (path: string) => join(ROOT, 'e2e/agents/node_modules', path)
export const more = (path: string) => join(ROOT, 'e2e/agents/more/node_modules', path)

const CLAUDE = current(
  isWindows ? `@anthropic-ai/claude-code-win32-${process.arch}/claude.exe` : '.bin/claude',
)
const CODEX = current(isWindows ? '@openai/codex/bin/codex.js' : '.bin/codex')

/** Only `trusted` folders are trusted beforehand; their worktrees are not. */
export function installClaude(world: World, model: ModelServer, trusted: string[], executable = CLAUDE) {
  world.link('claude', executable)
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
  if (executable === CLAUDE)
    world.settings({ providers: { claude: { args: ['--permission-mode', 'manual'] } } })
}

export function installCodex(world: World, model: ModelServer, trusted: string[], executable = CODEX) {
  world.link('codex', executable)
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
    ...trusted.map((path) => `[projects.${JSON.stringify(path)}]\ntrust_level = "trusted"`),
  ]
  world.write('home/.codex/config.toml', `${lines.join('\n')}\n`)
}

export function installOpenCode(world: World, model: ModelServer, major: 1 | 2) {
  world.link('opencode', more(`${major === 1 ? 'opencode-ai' : '@opencode/cli'}/bin/opencode.exe`))
  const options = { baseURL: `${model.url}/v1`, apiKey: 'dummy-secret' }
  const config = {
    model: 'scripted/first',
    autoupdate: false,
    share: 'disabled',
    enabled_providers: ['scripted'],
    permission: { bash: 'ask' },
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { first: {}, second: {} } } },
  }
  Object.assign(world.env, {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    npm_config_offline: 'true',
  })
}

export function installGemini(world: World, model: ModelServer, trusted: string[]) {
  world.link('gemini', more('.bin/gemini'))
  Object.assign(world.env, { GEMINI_API_KEY: 'dummy-secret', GOOGLE_GEMINI_BASE_URL: model.url })
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  }
  world.write('home/.gemini/settings.json', JSON.stringify(settings))
  world.write(
    'home/.gemini/trustedFolders.json',
    JSON.stringify(Object.fromEntries(trusted.map((path) => [path, 'TRUST_FOLDER']))),
  )
}

/** pi needs Node 22, so it runs on the Node inside Electron. */
export function installPi(world: World, model: ModelServer) {
  world.script(
    'pi',
    `ELECTRON_RUN_AS_NODE=1 exec ${ELECTRON} ${more('@earendil-works/pi-coding-agent/dist/bundle/cli.js')} "$@"`,
  )
  Object.assign(world.env, { PI_OFFLINE: '1', PI_TELEMETRY: '0' })
  const scripted = {
    baseUrl: `${model.url}/v1`,
    api: 'openai-completions',
    apiKey: 'dummy-secret',
    models: [{ id: 'first' }, { id: 'second' }],
  }
  world.write('home/.pi/agent/models.json', JSON.stringify({ providers: { scripted } }))
}

/** pi asks for nothing by itself, so this gives it an extension that does. */
export function installAskingPi(world: World, model: ModelServer) {
  installPi(world, model)
  world.write(
    'home/.pi/agent/extensions/ask.ts',
    `export default (pi) => pi.on('tool_call', async ({ input }, { ui }) => (await ui.confirm('Run this?', input.command)) ? undefined : { block: true, reason: 'Denied' })`,
  )
}

export function installZotStandIn(world: World, model: ModelServer) {
  world.nodeProgram('zot', join(import.meta.dirname, 'zot-stand-in.cjs'))
  world.env.SCRIPTED_MODEL_URL = model.url
}

/** Adds the chat agent `stub`, for tests that need any. */
export function installStub(world: World, model: ModelServer) {
  world.nodeScript(
    'stub',
    `process.env.SCRIPTED_MODEL_URL = '${model.url}'\nrequire(${JSON.stringify(join(import.meta.dirname, 'model-acp.cjs'))})`,
  )
  world.settings({
    agents: [{ id: 'stub', name: 'Stub', command: 'stub', prompt: ['{prompt}'], acp: ['acp'] }],
  })
}

export function installCopilot(world: World, model: ModelServer, trusted: string[]) {
  world.link('copilot', more('.bin/copilot'))
  Object.assign(world.env, {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_MODEL: 'first',
  })
  world.write('home/.copilot/config.json', JSON.stringify({ trustedFolders: trusted }))
}

export function installQwen(world: World, model: ModelServer) {
  world.link('qwen', more('.bin/qwen'))
  world.env.SCRIPTED_KEY = 'dummy-secret'
  const models = ['first', 'second'].map((id) => ({ id, baseUrl: `${model.url}/v1`, envKey: 'SCRIPTED_KEY' }))
  const settings = {
    security: { auth: { selectedType: 'openai' } },
    modelProviders: { openai: models },
    model: { name: 'first' },
    // It starts in a mode where a model decides on approvals.
    tools: { approvalMode: 'default' },
    // These ask the model in the same form as a turn does.
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  }
  world.write('home/.qwen/settings.json', JSON.stringify(settings))
}
