import type { CommandId } from '@shared/commands'
import { agents } from '@/features/agents/feature'
import { backlog } from '@/features/backlog/feature'
import { files } from '@/features/files/feature'
import { history } from '@/features/history/feature'
import { overview } from '@/features/overview/feature'
import { preview } from '@/features/preview/feature'
import { projects } from '@/features/projects/feature'
import { review } from '@/features/review/feature'
import { schedules } from '@/features/schedules/feature'
import { settings } from '@/features/settings/feature'
import { start } from '@/features/start/feature'
import { tasks } from '@/features/tasks/feature'
import { windows } from '@/features/windows/feature'
import { shell } from '@/shell/own-feature'

const ALL = [
  shell,
  agents,
  projects,
  tasks,
  files,
  review,
  preview,
  start,
  history,
  overview,
  backlog,
  schedules,
  windows,
  settings,
] as const

type CommandsOf<One> = One extends { commands: infer Own } ? keyof Own : never
type Unhandled = Exclude<CommandId, CommandsOf<(typeof ALL)[number]>>

/** In the order of `oxlint.config.mjs`. A command that none of them carries out is a type error here. */
export const FEATURES: [Unhandled] extends [never] ? typeof ALL : Unhandled = ALL
