import { clsx } from 'clsx'
import { Bot, CornerDownLeft, Flag, Folder, MessageSquare, SquareTerminal } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { split } from 'shlex'
import type { Result } from '@shared/contract'
import { LIMITS } from '@shared/limits'
import type { Project, Session } from '@shared/model'
import type { ProjectConfigFile } from '@shared/project-config'
import { desktop } from '../desktop'
import { engineOf } from '../engine/connection'
import { useLaunchers } from '../engine/launchers'
import type { Launcher } from '../engine/launchers'
import { shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { IssuePicker } from '../github/IssuePicker'
import type { Issue } from '../github/IssuePicker'
import { useIssue } from '../github/use-issue'
import { onHost } from '../hosts/names'
import { ConfigSummary } from '../projects/ConfigSummary'
import { Rivals } from '../races/Rivals'
import { MOST_RIVALS, canRace, entrantOf, withRival } from '../races/line-up'
import { lastPaneSize } from '../terminal/panes'
import { Button } from '../ui/Button'
import { DialogFooter } from '../ui/Dialog'
import { Notice } from '../ui/Notice'
import { Picker } from '../ui/Picker'
import type { Choice } from '../ui/Picker'
import { isSendKey } from '../ui/keys'
import { toast } from '../ui/overlays'
import { useAction } from '../ui/use-action'
import { ModelPicker } from './ModelPicker'
import { NEW_BRANCH, PlacePickers, placeParams } from './PlacePickers'
import type { Draft } from './draft'

function agentChoice({ id, name, provider, params }: Launcher): Choice {
  const note = params.profile ? provider.name : provider.version
  return {
    value: id,
    label: name,
    note: provider.installed ? note : 'not installed',
    isDisabled: !provider.installed,
  }
}

const MODES: Choice[] = [
  { value: 'terminal', label: 'Terminal', note: 'the agent’s own screen' },
  { value: 'chat', label: 'Chat', note: 'drawn by Muster' },
]

/** What the form was opened for, beyond a plain task. */
export type Opening = 'race' | 'issue'

interface Props {
  draft: Draft
  onChange: (changes: Partial<Draft>) => void
  onStarted: (session: Session) => void
  /** With it, the form also offers races and GitHub's issues. */
  onRaced?: (raceId: string) => void
  opening?: Opening
  /** Called when a start has failed, or needs an answer. */
  onHeldUp?: () => void
  /** Fills a small window, and leaves out the title and the choice of branch. */
  isCompact?: boolean
  /** The prompt does not take the keyboard by itself. */
  leavesFocus?: boolean
  /** Notices to show under the choices. */
  children?: ReactNode
}

function Form({
  project,
  projects,
  draft,
  onChange,
  onStarted,
  onRaced,
  opening,
  onHeldUp,
  isCompact,
  leavesFocus,
  children,
}: Props & { project: Held<Project>; projects: Held<Project>[] }): ReactElement {
  const launchers = useLaunchers(project.host).filter(
    ({ provider }) => provider.installed || !provider.isUntested,
  )
  const usable = launchers.filter(({ provider }) => provider.installed)
  const launcher = usable.find(({ id }) => id === draft.launcher) ?? usable[0]
  const kind = launcher?.provider.kind
  const model = (kind === 'agent' && draft.models[launcher?.id ?? '']) || ''
  const mode = (launcher?.provider.canChat && draft.mode) || 'terminal'
  const [title, setTitle] = useState('')
  const [place, setPlace] = useState(NEW_BRANCH)
  const [untrusted, setUntrusted] = useState<ProjectConfigFile>()
  const { issue, choose } = useIssue(project)
  const pull = issue?.kind === 'pull' ? issue : undefined
  const racers = usable.filter(canRace)
  const [entered, setEntered] = useState(() => (opening === 'race' ? withRival([], racers, launcher) : []))
  const mayRace = onRaced && project.isGit && place.kind === 'new' && !pull && launcher && canRace(launcher)
  const rivals = mayRace ? entered : []
  const { run, isRunning, error } = useAction()
  /** If the agent fails to start, trying again uses the task that was already made. */
  const made = useRef<{ recipe: string; taskId: string }>(undefined)
  const body = useRef<HTMLDivElement>(null)
  const promptField = useRef<HTMLTextAreaElement>(null)
  const focusAfter = isCompact ? promptField : undefined

  // Typing carries on at the end of a prompt that was kept.
  useEffect(() => promptField.current?.setSelectionRange(LIMITS.promptBytes, LIMITS.promptBytes), [])
  useEffect(() => {
    if (!error && !untrusted) return
    body.current?.lastElementChild?.scrollIntoView({ block: 'nearest' })
    onHeldUp?.()
  }, [error, untrusted, onHeldUp])

  /** Resolves to false when the user has to look at `muster.json` first. */
  async function settleTrust(answer?: 'trust' | 'skip'): Promise<boolean> {
    const engine = engineOf(project)
    if (answer === 'skip' || !project.isGit || place.kind === 'folder' || place.kind === 'worktree')
      return true
    const file = await engine.call('projects.config', { id: project.id })
    if (answer === 'trust' && untrusted?.digest === file.digest)
      return (await engine.call('projects.trust', { id: project.id, digest: file.digest })).isTrusted
    setUntrusted(file.isTrusted ? undefined : file)
    return file.isTrusted
  }

  async function start(answer?: 'trust' | 'skip'): Promise<void> {
    const engine = engineOf(project)
    const prompt = draft.prompt.trim()
    const command = kind === 'custom' ? split(draft.command) : undefined
    if (project.isStale) throw new Error('Its machine is not connected. Your prompt is kept.')
    if (!launcher) throw new Error('Muster is still looking for your agents. Try again in a moment.')
    if (command?.length === 0) throw new Error('Enter the command to run.')
    const where = { projectId: project.id, title, ...placeParams(project, place) }
    if (rivals.length > 0 && !prompt) throw new Error('A race needs a prompt.')
    if (!(await settleTrust(answer))) return
    const clear = (): void => onChange({ prompt: '', projectId: project.id, launcher: launcher.id })

    if (rivals.length > 0) {
      const entrants = [{ launcher, model }, ...rivals].map((one) => entrantOf(one, mode))
      const { raceId, tasks } = await engine.call('races.create', {
        projectId: project.id,
        title,
        base: place.name,
        prompt,
        entrants,
      })
      clear()
      if (answer === 'skip')
        await Promise.all(tasks.map(({ id }) => engine.call('tasks.setup', { id, skip: true })))
      return onRaced?.(raceId)
    }

    const create = (): Promise<Result<'tasks.create'>> =>
      pull
        ? engine.call('github.checkOut', { projectId: project.id, number: pull.number })
        : engine.call('tasks.create', { ...where, prompt })
    const recipe = JSON.stringify([where, pull])
    if (
      made.current?.recipe !== recipe ||
      useEngine.getState().tasks[made.current.taskId]?.archived !== false
    )
      made.current = { recipe, taskId: (await create()).task.id }
    const { taskId } = made.current
    const takesNoPrompt = mode === 'terminal' && launcher.provider.takesNoPrompt
    if (answer === 'skip') await engine.call('tasks.setup', { id: taskId, skip: true })
    const { session } = await engine.call('sessions.create', {
      ...launcher.params,
      ...lastPaneSize(),
      taskId,
      mode,
      command,
      model: model || undefined,
      prompt: kind === 'shell' || takesNoPrompt ? undefined : prompt,
    })
    if (prompt && takesNoPrompt) {
      await desktop.writeClipboard(prompt)
      toast(`${launcher.name} cannot start with a prompt, so yours is on the clipboard.`)
    }
    clear()
    onStarted(session)
  }

  // Enter never trusts anything: that takes the button.
  function startOnEnter(event: KeyboardEvent): void {
    if (!isSendKey(event)) return
    event.preventDefault()
    run(start)
  }

  async function chooseIssue(next: Issue | undefined): Promise<void> {
    const form = await choose(next, { prompt: draft.prompt, title })
    onChange({ prompt: form.prompt })
    setTitle(form.title)
    if (next?.kind === 'pull') setPlace(NEW_BRANCH)
  }

  function chooseProject(projectId: string): void {
    onChange({ projectId })
    setPlace(NEW_BRANCH)
    setUntrusted(undefined)
  }

  return (
    <>
      <div ref={body} className="flex min-h-0 grow flex-col gap-2 overflow-y-auto px-5 pt-4 pb-4">
        {!isCompact && (
          <input
            aria-label="Title"
            placeholder="New task"
            maxLength={LIMITS.titleLength}
            className="text-base font-semibold outline-none placeholder:text-soft"
            value={title}
            onChange={({ target }) => setTitle(target.value)}
            onKeyDown={startOnEnter}
          />
        )}
        <textarea
          ref={promptField}
          aria-label="Prompt"
          autoFocus={!leavesFocus}
          // It is cleared once the task has started, along with anything typed meanwhile.
          readOnly={isRunning}
          placeholder={kind === 'shell' ? 'What is this task about?' : 'What should the agent do?'}
          className={clsx(
            'shrink-0 resize-none text-base outline-none',
            isCompact ? 'h-6 grow' : 'field-sizing-content max-h-72 min-h-28',
          )}
          value={draft.prompt}
          onChange={({ target }) => onChange({ prompt: target.value })}
          onKeyDown={startOnEnter}
        />
        {kind === 'custom' && (
          <input
            aria-label="Command"
            placeholder={
              mode === 'chat'
                ? 'Command that starts an ACP agent'
                : 'Command to run; the prompt becomes its last argument'
            }
            className="field shrink-0 font-mono text-xs"
            value={draft.command}
            onChange={({ target }) => onChange({ command: target.value })}
            onKeyDown={startOnEnter}
          />
        )}
        <div className="flex flex-wrap gap-1.5">
          <Picker
            label="Agent"
            focusAfter={focusAfter}
            icon={<Bot />}
            value={launcher?.id}
            choices={launchers.map(agentChoice)}
            onChange={(id) => onChange({ launcher: id })}
          />
          {launcher && kind === 'agent' && (
            <ModelPicker
              project={project}
              launcher={launcher}
              model={model}
              focusAfter={focusAfter}
              onChange={(chosen) => onChange({ models: { ...draft.models, [launcher.id]: chosen } })}
            />
          )}
          {launcher?.provider.canChat && (
            <Picker
              label="Mode"
              focusAfter={focusAfter}
              icon={mode === 'chat' ? <MessageSquare /> : <SquareTerminal />}
              value={mode}
              choices={MODES}
              onChange={(chosen) => onChange({ mode: chosen === 'chat' ? 'chat' : 'terminal' })}
            />
          )}
          <Picker
            label="Project"
            focusAfter={focusAfter}
            icon={<Folder />}
            value={project.id}
            onChange={chooseProject}
            choices={projects.map(({ id, name, path, host, isStale }) => ({
              value: id,
              label: onHost(name, host),
              note: isStale ? 'not connected' : shortPath(path, host),
            }))}
          />
          {!isCompact && !pull && <PlacePickers project={project} place={place} onChange={setPlace} />}
          {onRaced && (
            <IssuePicker
              project={project}
              value={issue}
              isOpenAtFirst={opening === 'issue'}
              onChange={(next) => run(() => chooseIssue(next))}
            />
          )}
        </div>
        <Rivals project={project} launchers={racers} rivals={rivals} onChange={setEntered} />
        {issue && (
          <Notice kind="warning">
            {issue.author} wrote the quoted text. Read all of it before your agent acts on it.
            {pull && ' The task works on the pull request’s own branch.'}
          </Notice>
        )}
        {children}
        {untrusted && (
          <>
            <Notice kind="warning" className="mt-1">
              This project’s muster.json is new or has changed. Its commands run with your permissions.
            </Notice>
            <ConfigSummary config={untrusted.config} />
          </>
        )}
        {error && <Notice kind="error">{error}</Notice>}
      </div>
      <DialogFooter>
        <p className="mr-auto text-xs text-faint phone:hidden">
          {project.isGit
            ? `${isCompact ? 'Tab to change the agent or project · ' : ''}Shift+Enter adds a line`
            : 'Not a git repository, so the task works in the folder itself'}
        </p>
        {mayRace && rivals.length < MOST_RIVALS && (
          <Button look="quiet" onClick={() => setEntered(withRival(rivals, racers, launcher))}>
            <Flag />
            {rivals.length > 0 ? 'Add a rival' : 'Race another agent'}
          </Button>
        )}
        {untrusted && <Button onClick={() => run(() => start('skip'))}>Start without set-up</Button>}
        <Button look="primary" aria-busy={isRunning} onClick={() => run(() => start(untrusted && 'trust'))}>
          {isRunning
            ? 'Starting…'
            : untrusted
              ? 'Trust and start'
              : rivals.length > 0
                ? 'Start race'
                : 'Start task'}
          {!untrusted && <CornerDownLeft />}
        </Button>
      </DialogFooter>
    </>
  )
}

/** Starts a task. It shows nothing while there is no project. */
export function TaskForm(props: Props): ReactElement | undefined {
  const projects = useEngine((state) => state.projects)
  const project = projects[props.draft.projectId ?? ''] ?? Object.values(projects)[0]
  return project && <Form {...props} project={project} projects={Object.values(projects)} />
}
