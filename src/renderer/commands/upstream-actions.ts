import type { CommandId } from '@shared/commands'
import type { Project } from '@shared/model'
import type { Held } from '../engine/store'
import { upstreamOf } from '../upstream/describe'
import { askToPushProject, fetchAndReport, updateProject } from '../upstream/project-actions'
import * as task from '../upstream/task-actions'
import { focusedProject, given, taskThat } from './resolvers'
import type { Resolver } from './run'

const projectWithRemote = (): Held<Project> | undefined => [focusedProject()].find(upstreamOf)

/** The commands that keep projects and tasks in step with their remotes and bases. */
export const UPSTREAM_ACTIONS = {
  'project.fetch': given(projectWithRemote, fetchAndReport),
  'project.update': given(projectWithRemote, updateProject),
  'project.push': given(projectWithRemote, askToPushProject),
  'task.update': given(taskThat(task.hasBase), task.updateFromBase),
  'task.changeBase': given(taskThat(task.hasBase), task.askToChangeBase),
  'task.push': given(taskThat(task.canPush), task.pushTask),
  'task.pushTo': given(taskThat(task.canChooseRemote), task.askWhereToPush),
  'task.newOnThis': given(taskThat(task.hasBranch), task.newTaskOn),
} satisfies Partial<Record<CommandId, Resolver>>
