import type { Project } from '@shared/model'
import type { Held } from '@/engine/store'
import { always, given } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { openDialog } from '@/ui/overlays'
import { AddProjectDialog } from './AddProjectDialog'
import { openProjectSettings } from './ProjectSettingsDialog'
import { removeProject, startDemo } from './actions'
import { focusedProject } from './chosen'
import { upstreamOf } from './upstream/describe'
import { askToPushProject, fetchAndReport, updateProject } from './upstream/project-actions'

const projectWithRemote = (): Held<Project> | undefined => [focusedProject()].find(upstreamOf)

export const projects = {
  commands: {
    'project.add': always(() => openDialog(<AddProjectDialog />)),
    'project.settings': given(focusedProject, openProjectSettings),
    'project.remove': given(focusedProject, removeProject),
    'app.demo': always(startDemo),
    'project.fetch': given(projectWithRemote, fetchAndReport),
    'project.update': given(projectWithRemote, updateProject),
    'project.push': given(projectWithRemote, askToPushProject),
  },
} satisfies Feature
