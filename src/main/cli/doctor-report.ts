import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import type { ProviderInfo } from '@shared/model'
import { plural } from '@shared/text'
import { findVersion, isAtLeast } from '@shared/version'

const OLDEST_GIT = '2.38.0'

export interface Check {
  name: string
  status: 'ok' | 'absent' | 'problem'
  detail: string
  fix?: string
}

async function checkGit(client: EngineClient, cwd: string): Promise<Check> {
  const printed = await client
    .call('command.exec', { command: ['git', '--version'], cwd, timeoutMs: 10_000 })
    .then(({ stdout }) => stdout, messageOf)
  const version = findVersion(printed)
  if (version && isAtLeast(version, OLDEST_GIT)) return { name: 'git', status: 'ok', detail: version }
  return {
    name: 'git',
    status: 'problem',
    detail: version ? `${version} is too old.` : printed,
    fix: 'Install git 2.38 or later.',
  }
}

/** Its lack is no problem to whoever does not use it. */
async function checkSandbox(client: EngineClient): Promise<Check> {
  const { problem, fix } = await client
    .call('sandbox.status', {})
    .catch(() => ({ problem: 'The engine that is running has none.', fix: 'Restart Muster.' }))
  return problem
    ? { name: 'Sandbox', status: 'absent', detail: problem, fix }
    : { name: 'Sandbox', status: 'ok', detail: 'It can hold Claude Code and Codex.' }
}

async function checkAgent(client: EngineClient, cwd: string, provider: ProviderInfo): Promise<Check> {
  const { id, name, installed, version, path, problem, install, signIn, canProbe, isUntested, outdated } =
    provider
  if (!installed) return { name, status: 'absent', detail: 'Not installed.', fix: install }
  if (problem) return { name, status: 'problem', detail: problem, fix: install && `Reinstall it: ${install}` }
  const found = `${version ?? 'Found'} at ${path}${isUntested ? ' (untested with Muster)' : ''}`
  if (outdated)
    return {
      name,
      status: 'problem',
      detail: `${found}, older than ${outdated.oldestTested}, the oldest release that is tested.`,
      fix: outdated.upgrade && `Upgrade it: ${outdated.upgrade}`,
    }
  if (!canProbe) return { name, status: 'ok', detail: found }

  const { context, problem: reason } = await client.call('providers.probe', { provider: id, cwd })
  if (!context)
    return {
      name,
      status: 'problem',
      detail: `${found}. ${reason}`,
      fix: `Run ${path} in a terminal and see what it says.`,
    }
  if (context.signedIn === false)
    return {
      name,
      status: 'problem',
      detail: `${found}, not signed in.`,
      fix: signIn && `Sign in: ${signIn}`,
    }
  return {
    name,
    status: 'ok',
    detail: `${found}, ${plural(context.models.length, 'model')}${context.defaultModel ? `, default ${context.defaultModel}` : ''}`,
  }
}

/** Everything that can keep an agent from starting in `cwd`, each with its remedy. */
export async function examine(client: EngineClient, cwd: string): Promise<Check[]> {
  const [{ path, problems }, { providers, problem }] = await Promise.all([
    client.call('settings.get', {}),
    client.call('providers.list', {}),
  ])
  const agents = providers.filter(
    ({ kind, installed, isUntested }) => kind === 'agent' && (installed || !isUntested),
  )
  const verdict = (name: string, trouble: string | undefined, detail: string): Check => ({
    name,
    status: trouble ? 'problem' : 'ok',
    detail: trouble || detail,
  })
  return [
    verdict('Settings', problems.join(' '), path),
    verdict(
      'Environment',
      problem,
      process.platform === 'win32' ? 'As Windows gave it to Muster.' : 'Read from your shell.',
    ),
    ...(await Promise.all([checkGit(client, cwd), checkSandbox(client)])),
    ...(await Promise.all(agents.map((agent) => checkAgent(client, cwd, agent)))),
    ...(agents.some(({ installed }) => installed)
      ? []
      : [verdict('Agents', 'None is installed. Install one of the above.', '')]),
  ]
}

export function formatChecks(checks: Check[]): string {
  const marks = { ok: '✓', absent: '–', problem: '✗' }
  const width = Math.max(...checks.map(({ name }) => name.length))
  return checks
    .map(
      ({ name, status, detail, fix }) =>
        `${marks[status]} ${name.padEnd(width)}  ${detail}${fix ? `\n${' '.repeat(width + 4)}${fix}` : ''}\n`,
    )
    .join('')
}
