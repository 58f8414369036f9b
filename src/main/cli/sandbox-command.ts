import { Option } from 'commander'
import type { Command } from 'commander'
import { PERMISSIONS } from '@shared/choices'
import type { EngineClient } from '@shared/client'
import type { Task } from '@shared/model'
import { allowHosts } from '@shared/sandbox'
import { someOf } from '@shared/text'
import { withEngine } from './engine-client'
import { findTask } from './lookup'
import { findProject } from './new-task'
import { addJsonCommand } from './options'
import { print, warn } from './output'
import type { Output } from './output'

const NAMED_HOSTS = 4

interface SandboxOptions extends Output {
  project?: string
  allow?: string[]
  registries?: boolean
  leave?: string
}

export const permissionsOption = (): Option =>
  new Option(
    '--permissions <mode>',
    'sandboxed never asks, and is kept to its task (default: the agent’s own)',
  ).choices(PERMISSIONS)

export async function mentionHosts(client: EngineClient, projectId: string): Promise<void> {
  const { hosts, proposedHosts } = await client.call('sandbox.status', { projectId })
  if (hosts.length === 0 && proposedHosts.length > 0)
    warn(
      `The sandbox reaches no host, so nothing can be installed in it. "muster sandbox --registries" allows ${someOf(proposedHosts, NAMED_HOSTS)}.`,
    )
}

/** What may hold up work in the sandbox while nobody is there. */
export async function mentionUnattended(
  client: EngineClient,
  projectId: string,
  { chat, profile }: { chat?: boolean; profile?: string },
): Promise<void> {
  if (!chat && !profile)
    warn('In a terminal, the agent may first wait for you to trust the repository. With --chat it does not.')
  await mentionHosts(client, projectId)
}

/** For work that has just been queued. */
export async function mentionSandbox(
  client: EngineClient,
  { id, projectId }: Task,
  {
    permissions,
    profile,
    inPlace,
    chat,
  }: { permissions?: string; profile?: string; inPlace?: boolean; chat?: boolean },
): Promise<void> {
  if (permissions === 'sandboxed') return mentionUnattended(client, projectId, { chat, profile })
  if (permissions ?? profile ?? inPlace) return
  const [waiting, { providers }] = await Promise.all([
    // It may have started already.
    client.call('backlog.get', { id }).catch(() => undefined),
    client.call('providers.list', { quick: true }),
  ])
  const agent = providers.find((one) => one.id === waiting?.agent.provider)
  if (agent?.permissions?.includes('sandboxed'))
    warn(
      `${agent.name} will stop and wait for your approvals. With --chat --permissions sandboxed it needs none.`,
    )
}

async function sandbox(client: EngineClient, options: SandboxOptions): Promise<void> {
  if (options.leave) {
    const result = await client.call('sandbox.leave', { taskId: (await findTask(client, options.leave)).id })
    return print(options, result, 'left the sandbox')
  }
  const { id: projectId } = await findProject(client, options.project)
  const proposed = options.registries
    ? (await client.call('sandbox.status', { projectId })).proposedHosts
    : []
  const added = [...proposed, ...(options.allow ?? [])]
  if (added.length > 0) await allowHosts(client, projectId, added)
  const status = await client.call('sandbox.status', { projectId })
  const lines = [
    status.problem && `${status.problem} ${status.fix ?? ''}`.trim(),
    `Sandboxed tasks reach ${status.hosts.join(', ') || 'no host'}.`,
    status.proposedHosts.length > 0 && `--registries would add ${status.proposedHosts.join(', ')}.`,
  ]
  print(options, status, lines.filter(Boolean).join('\n'))
}

export function addSandboxCommand(program: Command): void {
  addJsonCommand(program, 'sandbox', 'show or add to the hosts that a project’s sandboxed tasks reach')
    .option('-p, --project <folder>', 'a project’s folder or name (default: the current folder)')
    .option('--allow <host...>', 'allow these, such as example.com or *.example.com')
    .option('--registries', 'allow the registries of the project’s package managers')
    .addOption(
      new Option(
        '--leave <task>',
        'run this task’s set-up, check and git hooks as you from now on',
      ).conflicts(['allow', 'registries']),
    )
    .action((options: SandboxOptions) => withEngine((client) => sandbox(client, options)))
}
