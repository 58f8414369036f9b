import { Option } from 'commander'
import type { Command } from 'commander'
import { finishSchema, opensPull } from '@shared/backlog'
import type { Finish } from '@shared/backlog'
import { parseCount, secondsUpTo } from './arguments'
import { CliError } from './exit'
import type { Output } from './output'

const LONGEST_WAIT_SECONDS = 7 * 24 * 3600

export const SESSION_HELP = 'the start of a session’s or task’s id, or a task’s title or branch'
export const TASK_HELP = 'a task’s title or branch, or the start of its id or of one of its sessions’'

export interface Waiting extends Output {
  wait?: boolean
  timeout?: number
}

export const addJsonCommand = (program: Command, name: string, description: string): Command =>
  program.command(name).description(description).option('--json', 'print JSON')

export const timeoutOption = (): Option =>
  new Option('--timeout <seconds>', 'give up waiting after this long (90, 15m, 2h)').argParser(
    secondsUpTo(LONGEST_WAIT_SECONDS),
  )

export const waitOption = (): Option => new Option('--wait', 'then wait until the agent is idle or needs you')

export const afterOption = (description: string): Option =>
  new Option('--after <task>', description).argParser((name, before: string[] | false | undefined) => [
    ...(before || []),
    name,
  ])

export const finishOption = (): Option =>
  new Option(
    '--finish <how>',
    'what follows a turn that ends well; in the backlog, review by default',
  ).choices(finishSchema.options)

export const fixRoundsOption = (): Option =>
  new Option('--fix-rounds <count>', 'how often a conflict or failed check goes back to the agent').argParser(
    parseCount,
  )

export function refuseIdleFixRounds({ finish, fixRounds }: { finish?: Finish; fixRounds?: number }): void {
  if (fixRounds !== undefined && finish !== 'land' && !opensPull(finish))
    throw new CliError('usage', '--fix-rounds needs --finish land, pull-request or merge.')
}
