import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { ProjectConfig, ProjectConfigFile } from '@shared/project-config'
import { asList } from '@shared/text'
import { engineOf } from '../engine/connection'
import { shortPath } from '../engine/selectors'
import type { Held } from '../engine/store'
import { FormDialog } from '../ui/FormDialog'
import { Notice } from '../ui/Notice'
import { openDialog } from '../ui/overlays'

const FIELDS: { key: keyof ProjectConfig; label: string; help: string; placeholder: string }[] = [
  {
    key: 'copy',
    label: 'Files to copy',
    help: 'Ignored files that each new worktree needs. One pattern a line.',
    placeholder: '.env*',
  },
  {
    key: 'setup',
    label: 'Set-up commands',
    help: 'Run in each new worktree before its agent starts. One a line.',
    placeholder: 'npm install',
  },
  {
    key: 'run',
    label: 'Run commands',
    help: 'Started by a task’s Run button.',
    placeholder: 'npm run dev -- --port $MUSTER_PORT',
  },
  {
    key: 'check',
    label: 'Check commands',
    help: 'Must pass before a task lands. They also judge the entrants of a race.',
    placeholder: 'npm test',
  },
  {
    key: 'beforeTurn',
    label: 'Before each turn',
    help: 'Run before each chat message is sent. What they print is added to it.',
    placeholder: 'git status --short',
  },
]

function ProjectSettingsDialog({
  project,
  file,
}: {
  project: Held<Project>
  file: ProjectConfigFile
}): ReactElement {
  const [edits, setEdits] = useState<Partial<Record<keyof ProjectConfig, string>>>({})

  async function save(): Promise<void> {
    const engine = engineOf(project)
    const lists = Object.entries(edits).map(([key, text]) => [key, asList(text.split('\n'))] as const)
    const values = Object.fromEntries(lists.map(([key, list]) => [key, list.length > 0 ? list : null]))
    // The user has the whole file in front of them. This also refuses to save over one that changed meanwhile.
    await engine.call('projects.trust', { id: project.id, digest: file.digest })
    if (lists.length > 0) await engine.call('projects.configure', { id: project.id, values })
  }

  return (
    <FormDialog
      title={`${project.name} settings`}
      action={file.isTrusted ? 'Save' : 'Trust and save'}
      className="w-150"
      onSubmit={save}
    >
      <p className="wrap-anywhere text-soft">
        Kept in {shortPath(file.path, project.host)}. Commit it to share it with your team.
      </p>
      {file.problems.map((problem) => (
        <Notice key={problem} kind="warning">
          {problem}
        </Notice>
      ))}
      {!file.isTrusted && (
        <Notice kind="warning">You have not trusted this version of the file, so none of it runs yet.</Notice>
      )}
      {FIELDS.map(({ key, label, help, placeholder }) => (
        <label key={key} className="flex flex-col gap-1">
          <span className="font-medium">{label}</span>
          <span className="text-xs text-faint">{help}</span>
          <textarea
            placeholder={placeholder}
            className="field field-sizing-content h-auto min-h-14 resize-none py-1.5 font-mono text-xs [font-variant-ligatures:none]"
            value={edits[key] ?? asList(file.config[key]).join('\n')}
            onChange={({ target }) => setEdits({ ...edits, [key]: target.value })}
          />
        </label>
      ))}
      <p className="text-xs text-faint">
        Each task has ten ports of its own, from $MUSTER_PORT to $MUSTER_PORT_LAST.
      </p>
    </FormDialog>
  )
}

export async function openProjectSettings(project: Held<Project>): Promise<void> {
  openDialog(
    <ProjectSettingsDialog
      project={project}
      file={await engineOf(project).call('projects.config', { id: project.id })}
    />,
  )
}
