// Archiving and deleting lose only a list that was confirmed: by an answer on a terminal, or by its token.
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { formatBytes, plural } from '@shared/text'
import { askYesOrNo, canAsk } from './ask'
import { refuseOlderEngine } from './engine-client'
import { CliError } from './exit'
import { indented, print, warn } from './output'
import type { Output } from './output'

interface RemovalOptions extends Output {
  dryRun?: boolean
  confirm?: string
}

export interface ArchiveOptions extends RemovalOptions {
  keepAll?: boolean
}

export interface DeleteOptions extends RemovalOptions {
  force?: boolean
  deleteBranch?: boolean
}

interface Stake {
  losses: string[]
  confirmation: string
}

interface Removal {
  /** As in "Deleting it would lose". */
  doing: string
  stakeIn: (inspected: Result<'tasks.inspect'>) => Stake
  /** The token to go on with, or none to go on without any loss. It throws to call the removal off. */
  decide: (stake: Stake, list: string) => Promise<string | undefined>
  carryOut: (confirm: string | undefined) => Promise<void>
}

async function remove(
  client: EngineClient,
  task: Task,
  options: RemovalOptions,
  removal: Removal,
): Promise<void> {
  const look = async (): Promise<Stake> =>
    removal.stakeIn(await client.call('tasks.inspect', { id: task.id }))
  const listOf = ({ losses }: Stake): string =>
    `${removal.doing} "${task.title}" would lose${losses.length > 0 ? `:\n${indented(losses.join('\n'))}` : ' nothing.'}`

  await refuseOlderEngine(client)
  let stake = await look()
  if (options.dryRun) {
    const how = stake.losses.length > 0 ? `\nTo agree to that, pass --confirm ${stake.confirmation}` : ''
    return print(options, stake, listOf(stake) + how)
  }
  for (;;) {
    const confirm =
      options.confirm ?? (stake.losses.length > 0 ? await removal.decide(stake, listOf(stake)) : undefined)
    try {
      return await removal.carryOut(confirm)
    } catch (error) {
      if (!(error instanceof MusterError) || error.kind !== 'conflict') throw error
      const seen = confirm ?? stake.confirmation
      stake = await look()
      // The engine had another reason, such as a locked worktree.
      if (stake.confirmation === seen || stake.losses.length === 0) throw error
      if (options.confirm || !canAsk(options))
        throw new CliError('notConfirmed', `The list has changed. ${listOf(stake)}`, stake)
      warn('The list has changed.')
    }
  }
}

export function archiveTask(client: EngineClient, task: Task, options: ArchiveOptions): Promise<void> {
  return remove(client, task, options, {
    doing: 'Archiving',
    stakeIn: ({ dropped, confirmations }) => ({
      losses: dropped.map(({ path, bytes }) => `${path} (ignored, ${formatBytes(bytes)})`),
      confirmation: confirmations.archive,
    }),
    async decide({ confirmation }, list) {
      if (options.keepAll) return undefined
      if (canAsk(options))
        return (await askYesOrNo(list, 'Drop these? Otherwise the archive keeps them.'))
          ? confirmation
          : undefined
      warn('Large ignored files go into the archive too. --dry-run lists them, and says how to drop them.')
      return undefined
    },
    async carryOut(confirm) {
      print(options, await client.call('tasks.archive', { id: task.id, confirm }), 'archived')
    },
  })
}

export function deleteTask(client: EngineClient, task: Task, options: DeleteOptions): Promise<void> {
  const { force, deleteBranch } = options
  return remove(client, task, options, {
    doing: 'Deleting',
    stakeIn: ({ losses, ownCommits, confirmations }) => ({
      losses: [
        ...losses,
        ...(deleteBranch && ownCommits > 0 ? [`${plural(ownCommits, 'commit')} on its branch`] : []),
      ],
      confirmation: confirmations.delete,
    }),
    async decide(stake, list) {
      if (force) return undefined
      if (!canAsk(options))
        throw new CliError(
          'notConfirmed',
          `${list}\nArchive it instead, or agree to that with --confirm ${stake.confirmation}`,
          stake,
        )
      if (await askYesOrNo(list, 'Delete it?')) return stake.confirmation
      throw new CliError('notConfirmed', 'Nothing was deleted.')
    },
    async carryOut(confirm) {
      await client.call('tasks.delete', { id: task.id, confirm, force, deleteBranch })
      print(options, { deleted: task.id }, 'deleted')
    },
  })
}
