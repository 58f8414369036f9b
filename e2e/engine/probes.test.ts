import { spawnSync } from 'node:child_process'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { CLI, TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import { NODE, ROOT } from '../support/world'
import type { World } from '../support/world'

function standIn(world: World, fault: string) {
  world.write('home/fault', fault)
  world.nodeScript('opencode', `require('${ROOT}/e2e/support/opencode-stand-in.cjs')`)
}

const probe = (engine: TestEngine, cwd = engine.world.home) =>
  engine.call('providers.probe', { provider: 'opencode', cwd })
const strays = (world: World) =>
  world.processes().filter(({ command }) => !/cli\.js serve --stdio|supervisor\.js/.test(command))
const noted = (world: World) => world.read('home/noted').trim().split('\n')

test.for(['none', 'fills slowly', 'detaches a child', 'exits by itself'])(
  'a server whose fault is "%s" gives a result',
  async (fault, { engine, world }) => {
    standIn(world, fault)
    const models = ['p/a', 'p/b'].map((id) => ({ id, reasoning: ['high'] }))
    expect(await probe(engine)).toEqual({
      context: { models, primaryAgent: 'lead', defaultModel: 'p/b', signedIn: true },
    })
    expect(strays(world)).toEqual([])
    if (fault !== 'exits by itself')
      expect(noted(world)).toEqual(['started serve --hostname 127.0.0.1 --port 0', 'SIGTERM'])
  },
)

test.for([
  ['hangs', 'did not answer within 4 s'],
  ['crashes', 'ended (code 3) without an answer'],
  ['ignores SIGTERM', 'had to be killed'],
  ['hands over its pipes', 'could not be shown to have stopped'],
  ['endless body', '/api/model sent more than 16 MB'],
  ['HTML', 'did not answer with JSON'],
  ['broken JSON', 'in a form that Muster does not know'],
  ['wrong folder', 'about another folder'],
] as const)(
  'a server whose fault is "%s" gives a reason, no result, no key and no process',
  async ([fault, reason], { world }) => {
    standIn(world, fault)
    if (fault === 'hangs') world.env.MUSTER_PROBE_TIMEOUT_MS = '4000'
    const engine = await TestEngine.start(world)
    expect(await probe(engine)).toEqual({ context: null, problem: expect.stringContaining(reason) })
    expect(strays(world)).toEqual([])
    expect(JSON.stringify(engine.messages) + engine.stderr + world.read('data/muster.db-wal')).not.toContain(
      'sk-secret',
    )
    if (fault === 'endless body') expect(noted(world)).toContain('cancelled')
  },
)

test('a result is cached until the config or the binary changes', async ({ engine, world }) => {
  standIn(world, 'none')
  const starts = async () => {
    await Promise.all([probe(engine), probe(engine)])
    return noted(world).filter((line) => line.startsWith('started')).length
  }
  expect([await starts(), await starts()]).toEqual([1, 1])
  world.write('home/opencode.json', '{}')
  expect(await starts()).toBe(2)
  standIn(world, 'none')
  expect(await starts()).toBe(3)
})

test('probes that hang run two at a time, hold up no launch, and die with the engine', async ({
  engine,
  world,
}) => {
  standIn(world, 'hangs')
  for (const cwd of [world.home, world.bin, world.data]) void probe(engine, cwd).catch(() => undefined)
  await until(() => noted(world).length === 2)
  await engine.sees(
    await engine.session({ provider: 'opencode', prompt: '-go' }),
    'pane --standalone --prompt=-go',
  )
  expect(noted(world)).toHaveLength(2)
  await engine.kill()
  await expect.poll(() => world.processes()).toEqual([])
})

test('Claude Code and Codex list their models, and a probe runs nothing of the project’s', async ({
  world,
  model,
}) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'echo ran > ~/hooked' }] }] }
  const cwd = world.repository('api', { '.claude/settings.json': JSON.stringify({ model: 'haiku', hooks }) })
  installClaude(world, model, [])
  installCodex(world, model, [])
  const engine = await TestEngine.start(world)
  for (const [provider, defaultModel] of [
    ['claude', 'haiku'],
    ['codex', 'scripted-model'],
  ] as const) {
    const { context, problem } = await engine.call('providers.probe', { provider, cwd })
    expect([problem, context?.defaultModel, context?.signedIn]).toEqual([undefined, defaultModel, true])
    expect(context?.models.flatMap(({ reasoning }) => reasoning)).toContain('high')
  }
  expect([strays(world), world.read('home/hooked'), model.turns]).toEqual([[], '', []])
})

test('the doctor says what is wrong and how to fix it, beside a running engine', async ({
  engine,
  world,
  model,
}) => {
  installClaude(world, model, [])
  delete world.env.ANTHROPIC_AUTH_TOKEN
  world.script('codex', 'echo "cannot find its library" >&2; exit 1')
  standIn(world, 'none')
  const doctor = (...args: string[]) =>
    spawnSync(NODE, [CLI, 'doctor', ...args], { env: world.env, cwd: world.home, encoding: 'utf8' })

  const { status, stdout } = doctor()
  expect(status).toBe(1)
  expect(stdout).toMatch(/✗ Claude Code .*not signed in.\n +Sign in: claude auth login/)
  expect(stdout).toMatch(/✗ Codex .*cannot find its library.\n +Reinstall it: npm install/)
  expect(stdout).toMatch(/✓ OpenCode +2.0.0 at .*2 models, default p\/b/)
  expect(stdout).toMatch(/– Gemini CLI +Not installed.\n +npm install/)
  expect(JSON.parse(doctor('--json').stdout).checks).toContainEqual(
    expect.objectContaining({ name: 'git', status: 'ok' }),
  )
  await expect(engine.call('system.ping', {})).resolves.toEqual({})
})

test('zot gets its prompt submitted, its model and its resume, and is never guessed at', async ({
  engine,
  world,
}) => {
  world.script(
    'zot',
    `reply() { [[ $line =~ \\"id\\":(\\"[^\\"]*\\") ]]; echo "{\\"id\\":\${BASH_REMATCH[1]},\\"type\\":\\"response\\",\\"command\\":\\"$1\\",\\"success\\":true,\\"data\\":$2}"; }
    case $1 in
      --version) echo zot 0.1.62 ;;
      rpc) while read -r line; do case $line in *get_models*) reply get_models '{"models":[{"id":"m"}]}' ;; *) reply get_state '{"model":"m"}' ;; esac; done ;;
      *) echo "> $*"; read -r; echo submitted; sleep 600 ;;
    esac`,
  )
  expect(await engine.call('providers.probe', { provider: 'zot' })).toEqual({
    context: { models: [{ id: 'm' }], defaultModel: 'm' },
  })
  const id = await engine.session({ provider: 'zot', prompt: 'Fix it', model: 'm' })
  await engine.sees(id, /> --model m Fix it\s+submitted/)
  await engine.reaches(id, { state: 'unknown' })
  await engine.call('sessions.stop', { id })
  await engine.call('sessions.resume', { id })
  await engine.sees(id, /> --continue --model m$/)
})

test('presets and the user’s own agents are data, and a prompt stays one argument', async ({
  engine,
  world,
}) => {
  for (const name of ['qwen', 'aider', 'goose', 'mine']) world.script(name, `printf '<%s>' "$@"; sleep 600`)
  await engine.call('settings.update', {
    values: {
      agents: [
        { id: 'qwen', command: 'qwen', prompt: ['--own={prompt}'] },
        { id: 'own', name: 'Mine', command: 'mine', prompt: ['go', '{prompt}'], model: ['-m={model}'] },
      ],
    },
  })
  const { providers } = await engine.call('providers.list', { quick: true })
  expect(providers.filter(({ isUntested }) => isUntested).map(({ id }) => id)).toEqual([
    'cursor',
    'amp',
    'aider',
    'goose',
    'droid',
    'qwen',
    'own',
  ])

  const id = await engine.session({ provider: 'own', prompt: '--rm $& {model}', model: 'x' })
  await engine.sees(id, '<go>< --rm $& {model}><-m=x>')
  await engine.reaches(id, { state: 'unknown', evidence: 'none' })
  await engine.sees(await engine.session({ provider: 'qwen', prompt: "a $' b" }), "<--own=a $' b>")
  const named = await engine.session({ provider: 'goose' })
  const { conversationId } = await engine.reaches(named, { conversationId: /^[\da-f-]{36}$/ })
  await engine.sees(named, `<session><--name><${conversationId}>`)
  await engine.call('sessions.stop', { id: named })
  await engine.call('sessions.resume', { id: named })
  await engine.sees(named, `<session><--resume><--name><${conversationId}>`)
  await expect(engine.session({ provider: 'aider', prompt: 'x' })).rejects.toMatchObject({
    kind: 'unsupported',
  })
})

test('a CLI below its oldest tested release comes with the command that upgrades it', async ({ world }) => {
  world.script('copilot', 'echo GitHub Copilot CLI 1.0.99.')
  world.script('qwen', 'echo 0.24.10')
  const { stdout } = spawnSync(NODE, [CLI, 'doctor', '--json'], {
    env: world.env,
    cwd: world.home,
    encoding: 'utf8',
  })
  const checks: { name: string }[] = JSON.parse(stdout).checks
  expect(checks.filter(({ name }) => /Copilot|Qwen/.test(name))).toMatchObject([
    {
      status: 'problem',
      detail: expect.stringContaining('older than 1.0.102'),
      fix: 'Upgrade it: npm install -g @github/copilot@latest',
    },
    { status: 'ok' },
  ])
})
