import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { ProjectConfig, ProjectConfigFile } from '@shared/project-config'
import { asList } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { shortPath } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { openDialog } from '@/ui/overlays'
import { SaveChoices } from './SaveChoices'
import { setUpTasks, useTasksToSetUp } from './existing-tasks'
import { loadOffer, saveConfig } from './offers'
import type { Offer } from './offers'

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
  {
    key: 'sandboxHosts',
    label: 'Hosts for sandboxed tasks',
    help: 'All that their commands can reach. One a line.',
    placeholder: 'registry.npmjs.org',
  },
  {
    key: 'sandboxReads',
    label: 'Keys for sandboxed tasks',
    help: 'Files and variables of yours that they may read after all. One a line.',
    placeholder: '~/.npmrc',
  },
]

interface Props {
  project: Held<Project>
  file: ProjectConfigFile
  /** Fills in the fields of a project that has no file yet. */
  offer: Offer | null
}

function ProjectSettingsDialog({ project, file, offer }: Props): ReactElement {
  const [edits, setEdits] = useState<Record<string, string>>(() =>
    Object.fromEntries(
      Object.entries(offer?.values ?? {}).map(([key, list]) => [key, asList(list).join('\n')]),
    ),
  )
  const existing = useTasksToSetUp(project)
  const wasPrivate = file.kept === 'private'
  // Running it again in a task that is in use takes a decision.
  const [choices, setChoices] = useState({
    isPrivate: wasPrivate,
    setsUpTasks: existing.every(({ setup }) => !setup),
  })
  const tasks = edits.copy?.trim() || edits.setup?.trim() ? existing : []

  async function save(): Promise<void> {
    const lists = Object.entries(edits).map(([key, text]) => [key, asList(text.split('\n'))] as const)
    const values = Object.fromEntries(
      lists.map(([key, list]) => [key, list.length === 0 ? null : key === 'fallback' ? list[0] : list]),
    )
    if (lists.length > 0 || choices.isPrivate !== wasPrivate)
      await saveConfig(project, file, values, choices.isPrivate)
    else await engineOf(project).call('projects.trust', { id: project.id, digest: file.digest })
    if (choices.setsUpTasks) setUpTasks(tasks)
  }

  return (
    <FormDialog
      title={`${project.name} settings`}
      action={file.isTrusted ? 'Save' : 'Trust and save'}
      className="w-150"
      onSubmit={save}
      choices={
        <SaveChoices
          choices={choices}
          canBePrivate={file.kept !== 'shared'}
          tasks={tasks}
          onChange={setChoices}
        />
      }
    >
      <p className="wrap-anywhere text-soft">
        {offer && 'Filled in from what the project holds. '}
        {choices.isPrivate
          ? 'Kept in Muster’s own folder, for you alone.'
          : `Kept in ${wasPrivate ? 'the project’s muster.json' : shortPath(file.path, project.host)}. Commit it to share it with your team.`}
      </p>
      {[...file.problems, ...(offer?.problems ?? [])].map((problem) => (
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
      <label className="flex flex-col gap-1">
        <span className="font-medium">Fallback</span>
        <span className="text-xs text-faint">
          The profile or agent that takes over unattended work at a usage limit.
        </span>
        <input
          placeholder="codex"
          className="field font-mono text-xs"
          value={edits.fallback ?? file.config.fallback ?? ''}
          onChange={({ target }) => setEdits({ ...edits, fallback: target.value })}
        />
      </label>
      <p className="text-xs text-faint">
        Each task has ten ports of its own, from $MUSTER_PORT to $MUSTER_PORT_LAST.
      </p>
    </FormDialog>
  )
}

export async function openProjectSettings(project: Held<Project>): Promise<void> {
  const [file, offer] = await Promise.all([
    engineOf(project).call('projects.config', { id: project.id }),
    loadOffer(project),
  ])
  openDialog(<ProjectSettingsDialog project={project} file={file} offer={offer} />)
}
