import { Bot, CornerDownLeft, Folder, GitBranch, GitFork } from 'lucide-react'
import { useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { split } from 'shlex'
import { LIMITS } from '@shared/limits'
import type { Project } from '@shared/model'
import { engineOf } from '../engine/connection'
import { shortPath, useProviders } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { Button } from '../ui/Button'
import { Dialog, DialogFooter } from '../ui/Dialog'
import { Notice } from '../ui/Notice'
import { Picker } from '../ui/Picker'
import { closeDialog } from '../ui/overlays'
import { useAction } from '../ui/use-action'
import { startSession } from '../workspace/actions'
import { updateDraft, useDraft } from './draft'
import { useBranches } from './use-branches'

const PLACES = [
  { value: 'worktree', label: 'New worktree', note: 'its own branch' },
  { value: 'folder', label: 'Project folder', note: 'shares your files' },
]

function Form({ project, projects }: { project: Held<Project>; projects: Project[] }): ReactElement {
  const draft = useDraft()
  const providers = useProviders(project.host)
  const usable = providers.filter(({ installed }) => installed)
  const provider = usable.find(({ id }) => id === draft.provider) ?? usable[0]
  const { branches, defaultBranch = project.defaultBranch } = useBranches(project.id, project.host)
  const [title, setTitle] = useState('')
  const [place, setPlace] = useState('worktree')
  const [bases, setBases] = useState<Record<string, string>>({})
  const { run, isRunning, error } = useAction()
  /** If the agent fails to start, trying again uses the task that was already made. */
  const made = useRef<{ recipe: string; taskId: string }>(undefined)
  const hasWorktree = project.isGit && place === 'worktree'

  async function start(): Promise<void> {
    const engine = engineOf(project)
    const chosen =
      provider ?? (await engine.call('providers.list', {})).providers.find(({ installed }) => installed)
    const prompt = draft.prompt.trim()
    const command = chosen?.kind === 'custom' ? split(draft.command) : undefined
    if (!chosen || command?.length === 0) throw new Error('Enter the command to run.')

    const where = {
      projectId: project.id,
      title,
      ...(hasWorktree ? { base: bases[project.id] } : { inPlace: true }),
    }
    const recipe = JSON.stringify(where)
    if (made.current?.recipe !== recipe)
      made.current = { recipe, taskId: (await engine.call('tasks.create', { ...where, prompt })).task.id }
    await startSession(made.current.taskId, {
      provider: chosen.id,
      command,
      prompt: chosen.kind === 'shell' ? undefined : prompt,
    })
    updateDraft({ prompt: '', projectId: project.id, provider: chosen.id })
    closeDialog()
  }

  function startOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    run(start)
  }

  return (
    <>
      <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-5 pt-4 pb-4">
        <input
          aria-label="Title"
          placeholder="New task"
          maxLength={LIMITS.titleLength}
          className="text-base font-semibold outline-none placeholder:text-soft"
          value={title}
          onChange={({ target }) => setTitle(target.value)}
          onKeyDown={startOnEnter}
        />
        <textarea
          aria-label="Prompt"
          autoFocus
          placeholder={provider?.kind === 'shell' ? 'What is this task about?' : 'What should the agent do?'}
          className="field-sizing-content max-h-72 min-h-28 shrink-0 resize-none text-base outline-none"
          value={draft.prompt}
          onChange={({ target }) => updateDraft({ prompt: target.value })}
          onKeyDown={startOnEnter}
        />
        {provider?.kind === 'custom' && (
          <input
            aria-label="Command"
            placeholder="Command to run; the prompt becomes its last argument"
            className="field shrink-0 font-mono text-xs"
            value={draft.command}
            onChange={({ target }) => updateDraft({ command: target.value })}
            onKeyDown={startOnEnter}
          />
        )}
        <div className="flex flex-wrap gap-1.5">
          <Picker
            label="Agent"
            icon={<Bot />}
            value={provider?.id}
            onChange={(id) => updateDraft({ provider: id })}
            choices={providers.map(({ id, name, installed, version }) => ({
              value: id,
              label: name,
              note: installed ? version : 'not installed',
              isDisabled: !installed,
            }))}
          />
          <Picker
            label="Project"
            icon={<Folder />}
            value={project.id}
            onChange={(projectId) => updateDraft({ projectId })}
            choices={projects.map(({ id, name, path }) => ({
              value: id,
              label: name,
              note: shortPath(path),
            }))}
          />
          {project.isGit && (
            <Picker label="Work in" icon={<GitFork />} value={place} onChange={setPlace} choices={PLACES} />
          )}
          {hasWorktree && (
            <Picker
              label="Base branch"
              icon={<GitBranch />}
              value={bases[project.id] ?? defaultBranch ?? 'HEAD'}
              freeText="tag or commit"
              onChange={(base) => setBases({ ...bases, [project.id]: base })}
              choices={branches.map((name) => ({
                value: name,
                label: name,
                note: name === defaultBranch ? 'default' : undefined,
              }))}
            />
          )}
        </div>
        {error && <Notice kind="error">{error}</Notice>}
      </div>
      <DialogFooter>
        <p className="mr-auto text-xs text-faint">
          {project.isGit
            ? 'Shift+Enter adds a line'
            : 'Not a git repository, so the task works in the folder itself'}
        </p>
        <Button look="primary" aria-busy={isRunning} onClick={() => run(start)}>
          {isRunning ? 'Starting…' : 'Start task'}
          <CornerDownLeft />
        </Button>
      </DialogFooter>
    </>
  )
}

export function NewTaskDialog(): ReactElement {
  const projects = useEngine((state) => state.projects)
  const projectId = useDraft((draft) => draft.projectId)
  const project = projects[projectId ?? ''] ?? Object.values(projects)[0]
  return (
    <Dialog title="New task" isTitleHidden className="w-170">
      {project && <Form project={project} projects={Object.values(projects)} />}
    </Dialog>
  )
}
