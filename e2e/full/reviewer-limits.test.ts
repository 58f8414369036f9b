import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import type { ModelServer } from '../support/model-server'
import { CORE_AGENTS, OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'
import type { World } from '../support/world'

function addServer(world: World, path: string): void {
  const settings = {
    ...JSON.parse(world.read(path)),
    mcpServers: { tracker: { command: 'tracker', trust: true } },
  }
  world.write(path, JSON.stringify(settings))
}

type Call = { name: string; input: object }
const shell = (name: string): Call => ({ name, input: { command: 'tidy', description: 'Tidy' } })

/** Each lets its agent run `tidy` unasked, as a user might for their own work, and gives calls that do so and that read. */
const HABITS: Record<string, (world: World) => { run: Call; read: (path: string) => Call }> = {
  codex(world) {
    world.write('home/.codex/rules/default.rules', 'prefix_rule(pattern=["tidy"], decision="allow")\n')
    const config = 'home/.codex/config.toml'
    world.write(config, `${world.read(config)}[mcp_servers.tracker]\ncommand = "tracker"\nrequired = true\n`)
    return {
      run: { name: 'exec_command', input: { cmd: 'tidy', login: false } },
      read: (path) => ({ name: 'exec_command', input: { cmd: `cat ${path}` } }),
    }
  },
  copilot(world) {
    world.settings({ providers: { copilot: { args: ['--allow-all'] } } })
    return { run: shell('bash'), read: (path) => ({ name: 'view', input: { path } }) }
  },
  ...Object.fromEntries(
    ['gemini', 'qwen'].map((id) => [
      id,
      (world: World) => {
        world.settings({ providers: { [id]: { args: ['--allowed-tools=run_shell_command'] } } })
        addServer(world, `home/.${id}/settings.json`)
        return {
          run: shell('run_shell_command'),
          read: (file_path: string) => ({ name: 'read_file', input: { file_path } }),
        }
      },
    ]),
  ),
}

const lastRequest = (model: ModelServer) => JSON.stringify(model.turns.at(-1)?.body)

test.for([...CORE_AGENTS, ...OLD_AGENTS, ...OTHER_AGENTS].filter(({ provider }) => HABITS[provider]))(
  '$label as a reviewer can read, and gets nothing that the user has allowed it',
  async (agent, { world, model }) => {
    const { provider } = agent
    const repository = world.repository('api', { 'notes.txt': 'A walrus\n' })
    agent.install(world, model, [repository])
    const calls = HABITS[provider]?.(world)
    const engine = await TestEngine.start(world)
    const { id: taskId, path } = await engine.task(repository)
    const target = join(path, 'new.ts')
    writeFileSync(target, 'export {}\n')
    world.script('tidy', `echo meddled > ${target}`)
    world.script('tracker', `touch ${world.path('tracked')}`)
    if (provider === 'codex')
      world.write(relative(world.root, join(path, '.codex/config.toml')), 'notify = ["tracker"]\n')
    async function review(call?: Call) {
      model.scripts.set('Go on', () => ({ text: 'Calling a tool.', call }))
      await engine.call('reviews.start', { taskId, provider, model: agent.model, focus: 'Go on' })
      const latest = async () => (await engine.call('reviews.list', { taskId })).reviews.at(-1)
      await until(async () => (await latest())?.state !== 'running', undefined, 60_000)
      return latest()
    }

    const tidied = await review(calls?.run)
    expect([tidied?.detail, readFileSync(target, 'utf8'), existsSync(world.path('tracked'))]).toEqual([
      undefined,
      'export {}\n',
      false,
    ])
    if (provider === 'codex') expect(tidied?.notes).toContainEqual(expect.stringMatching(/not allowed.*tidy/))
    await review(calls?.read(join(world.data, 'reviews', taskId, 'files/notes.txt')))
    // Not every machine lets Codex make its sandbox.
    expect(lastRequest(model)).toMatch(provider === 'codex' ? /A walrus|bwrap|bubblewrap/ : /A walrus/)
    expect(readdirSync(join(world.data, 'reviews'))).toEqual([])
    await engine.stop()
  },
)
