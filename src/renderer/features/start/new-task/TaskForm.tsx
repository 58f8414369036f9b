import { CornerDownLeft, Flag, Folder } from 'lucide-react'
import { useEffect, useEffectEvent, useRef } from 'react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { LIMITS } from '@shared/limits'
import type { Project } from '@shared/model'
import { onHost } from '@/engine/host-names'
import { useLaunchers } from '@/engine/launchers'
import { shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { isBypass } from '@/features/agents/chat/bypass'
import { ConfigSummary } from '@/features/projects/ConfigSummary'
import { IssuePicker } from '@/features/review/github/IssuePicker'
import { withIssue } from '@/features/review/github/quote-issue'
import { Button } from '@/ui/Button'
import { DialogFooter } from '@/ui/Dialog'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { isSendKey } from '@/ui/keys'
import { useAction } from '@/ui/use-action'
import { Rivals } from '../races/Rivals'
import { MOST_RIVALS, canRace, withRival } from '../races/line-up'
import type { Rival } from '../races/line-up'
import { AgentPickers } from './AgentPickers'
import { CheckoutPickers } from './CheckoutPickers'
import { InlineOffer } from './InlineOffer'
import { PromptField } from './PromptField'
import type { Draft } from './draft'
import { planOf } from './plan'
import { useStart } from './use-start'
import type { StartListeners, TrustAnswer } from './use-start'

/** What the form was opened for, beyond a plain task. */
export type Opening = 'race' | 'issue'

interface Props extends StartListeners {
  draft: Draft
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
  draft: current,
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
  const starter = useStart({ onChange, onStarted, onRaced })
  const draft = starter.sent ?? current
  const plan = planOf(draft, project, launchers)
  const { launcher, mode, checkout, issue, pull, rivals } = plan
  const kind = launcher?.provider.kind
  const racers = launchers.filter(canRace)
  const untrusted = starter.asked?.projectId === project.id ? starter.asked.file : undefined
  const start = (answer?: TrustAnswer): Promise<void> => starter.start(draft, plan, answer)
  const { run, isRunning, error } = useAction()
  const body = useRef<HTMLDivElement>(null)
  const promptField = useRef<HTMLTextAreaElement>(null)
  const focusAfter = isCompact ? promptField : undefined

  const setRivals = (next: Rival[]): void =>
    onChange({ rivals: next.map((rival) => ({ launcher: rival.launcher.id, model: rival.model })) })
  const addRival = (): void => setRivals(withRival(rivals, racers, launcher))
  const openRace = useEffectEvent(() => rivals.length === 0 && addRival())
  useEffect(() => {
    if (opening === 'race') openRace()
  }, [opening])

  useEffect(() => {
    if (!error && !untrusted) return
    body.current?.lastElementChild?.scrollIntoView({ block: 'nearest' })
    onHeldUp?.()
  }, [error, untrusted, onHeldUp])

  // Enter never trusts anything: that takes the button.
  function startOnEnter(event: KeyboardEvent): void {
    if (!isSendKey(event)) return
    event.preventDefault()
    run(start)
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
            readOnly={isRunning}
            value={draft.title}
            onChange={({ target }) => onChange({ title: target.value })}
            onKeyDown={startOnEnter}
          />
        )}
        <PromptField
          plan={plan}
          field={promptField}
          isCompact={isCompact}
          autoFocus={!leavesFocus}
          readOnly={isRunning}
          text={draft.prompt}
          onText={(prompt) => onChange({ prompt })}
          onSend={() => run(start)}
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
          <AgentPickers
            plan={plan}
            launchers={launchers}
            draft={draft}
            onChange={onChange}
            focusAfter={focusAfter}
          />
          <Picker
            label="Project"
            focusAfter={focusAfter}
            icon={<Folder />}
            value={project.id}
            onChange={(projectId) => onChange({ projectId })}
            choices={projects.map(({ id, name, path, host, isStale }) => ({
              value: id,
              label: onHost(name, host),
              note: isStale ? 'not connected' : shortPath(path, host),
            }))}
          />
          {!isCompact && !pull && (
            <CheckoutPickers
              project={project}
              checkout={checkout}
              onChange={(next) => onChange({ checkout: { ...next, projectId: project.id } })}
            />
          )}
          {onRaced && (
            <IssuePicker
              project={project}
              value={issue}
              isOpenAtFirst={opening === 'issue'}
              onChange={(next) => run(async () => onChange(await withIssue(draft, project, next)))}
            />
          )}
        </div>
        <Rivals project={project} launchers={racers} rivals={rivals} onChange={setRivals} />
        {draft.quoted && (
          <Notice kind="warning">
            {draft.quoted.issue.author} wrote the quoted text. Read all of it before your agent acts on it.
            {pull && ' The task works on the pull request’s own branch.'}
          </Notice>
        )}
        {isBypass(plan.permissions) && (
          <Notice kind="warning">
            It will run any command and change any file without asking, inside this task or outside it.
          </Notice>
        )}
        {children}
        {!untrusted && (
          <InlineOffer
            key={project.id}
            project={project}
            isCompact={isCompact}
            onAnswered={() => promptField.current?.focus()}
          />
        )}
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
            ? '@ for a file · / for a command · Shift+Enter adds a line'
            : 'Not a git repository, so the task works in the folder itself'}
        </p>
        {onRaced && plan.mayRace && rivals.length < MOST_RIVALS && (
          <Button look="quiet" onClick={addRival}>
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
