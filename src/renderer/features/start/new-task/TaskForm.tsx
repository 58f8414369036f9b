import { Flag, Folder } from 'lucide-react'
import { useEffect, useEffectEvent, useRef } from 'react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { When } from '@shared/backlog'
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
import type { Issue } from '@/features/review/github/IssuePicker'
import { withIssue } from '@/features/review/github/quote-issue'
import type { IssueForm } from '@/features/review/github/quote-issue'
import { BudgetChip } from '@/features/tasks/budget/BudgetChip'
import { Slot } from '@/shell/Slot'
import { Button } from '@/ui/Button'
import { DialogFooter } from '@/ui/Dialog'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { isSendKey } from '@/ui/keys'
import { useAction } from '@/ui/use-action'
import { AfterPicker } from '../order/AfterPicker'
import { ApprovalHint } from '../order/ApprovalHint'
import { FinishPicker } from '../order/FinishPicker'
import { Rivals } from '../races/Rivals'
import { MOST_RIVALS, canRace, withRival } from '../races/line-up'
import type { Rival } from '../races/line-up'
import { AgentPickers } from './AgentPickers'
import type { AgentChange } from './AgentPickers'
import { BatchPreview, ListOffer } from './BatchPreview'
import { CheckoutPickers } from './CheckoutPickers'
import { InlineOffer } from './InlineOffer'
import { PromptField } from './PromptField'
import { StartButtons, laterFor, queueKeys } from './StartButtons'
import type { Draft } from './draft'
import { planOf } from './plan'
import type { Plan } from './plan'
import { useStart } from './use-start'
import type { StartListeners, TrustAnswer } from './use-start'

declare module '@/shell/feature' {
  interface Slots {
    /** After the chips of New Task. */
    newTaskChoices: { plan: Plan }
  }
}

/** What the form was opened for, beyond a plain task. */
export type Opening = 'race' | 'issue'

interface Props extends StartListeners {
  draft: Draft
  opening?: Opening
  /** Called when a start has failed, or needs an answer. */
  onHeldUp?: () => void
  /** Leads to where a check is added. */
  onOpenSettings?: (project: Held<Project>) => unknown
  /** Fills a small window, and leaves out the title, the choice of branch and the offer for a list. */
  isCompact?: boolean
  /** The prompt does not take the keyboard by itself. */
  leavesFocus?: boolean
  /** Notices to show under the choices. */
  children?: ReactNode
}

/** A model and most permissions are remembered for each agent. */
function withAgent(
  { models, usualPermissions }: Draft,
  launcher: string,
  change: AgentChange,
): Partial<Draft> {
  const { model, permissions } = change
  if (model !== undefined) return { models: { ...models, [launcher]: model } }
  if (permissions === undefined || permissions === 'plan' || isBypass(permissions)) return change
  return { permissions: undefined, usualPermissions: { ...usualPermissions, [launcher]: permissions } }
}

function Form({
  project,
  projects,
  draft: current,
  onChange,
  onStarted,
  onQueued,
  onRaced,
  opening,
  onHeldUp,
  onOpenSettings,
  isCompact,
  leavesFocus,
  children,
}: Props & { project: Held<Project>; projects: Held<Project>[] }): ReactElement {
  const launchers = useLaunchers(project.host).filter(
    ({ provider }) => provider.installed || !provider.isUntested,
  )
  const starter = useStart({ onChange, onStarted, onQueued, onRaced })
  const draft = starter.sent?.draft ?? current
  const awaited = useEngine(useShallow(({ tasks }) => (draft.after ?? []).flatMap((id) => tasks[id] ?? [])))
  const plan = planOf(draft, project, launchers, awaited)
  const { launcher, mode, checkout, pull, rivals, list, batch, after, finish, usualWhen } = plan
  const kind = launcher?.provider.kind
  const racers = launchers.filter(canRace)
  const asked = starter.asked?.projectId === project.id ? starter.asked : undefined
  const untrusted = asked?.file
  // What it is to wait for, or a rival, may have been chosen since.
  const heldUp = asked && (asked.when === 'now' || rivals.length > 0 ? usualWhen : asked.when)
  const mainWhen = heldUp ?? usualWhen
  const { run, isRunning, error } = useAction()
  const start = (when: When, answer?: TrustAnswer): void =>
    run(() => starter.start(draft, plan, when, answer))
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
    start(mainWhen)
  }

  function waitOnKey(event: KeyboardEvent): void {
    const when = laterFor(event)
    // The keys of an open list bubble through here too.
    if (!when || !event.currentTarget.contains(event.target as Node)) return
    event.preventDefault()
    event.stopPropagation()
    start(when)
  }

  const toggled = useRef<(Issue | undefined)[]>([])
  /** Those that are ticked while GitHub is asked about one follow it in turn. */
  function toggleIssue(issue: Issue | undefined): void {
    if (starter.sent) return
    toggled.current.push(issue)
    run(async () => {
      let form: IssueForm = draft
      try {
        for (const next of toggled.current) onChange((form = await withIssue(form, project, next)))
      } finally {
        toggled.current = []
      }
    })
  }

  return (
    <div className="contents" onKeyDownCapture={waitOnKey}>
      <div ref={body} className="flex min-h-0 grow flex-col gap-2 overflow-y-auto px-5 pt-4 pb-4">
        {!isCompact && !batch && (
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
          onSend={() => start(mainWhen)}
        />
        {list && !isCompact && (
          <ListOffer list={list} isTaken={batch !== undefined} onChange={(isList) => onChange({ isList })} />
        )}
        {batch && <BatchPreview batch={batch} />}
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
            agent={plan}
            launchers={launchers}
            onChange={(change) => onChange(withAgent(draft, launcher?.id ?? '', change))}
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
              usualBase={after.find(({ projectId }) => projectId === project.id)?.base}
              isAlwaysNew={batch !== undefined}
              onChange={(next) => onChange({ checkout: { ...next, projectId: project.id } })}
            />
          )}
          {onRaced && (
            <IssuePicker
              project={project}
              chosen={plan.issues}
              isOpenAtFirst={opening === 'issue'}
              onToggle={toggleIssue}
            />
          )}
          {rivals.length === 0 && (
            <>
              <AfterPicker
                waiter={{ projectId: project.id, host: project.host }}
                after={after.map(({ id }) => id)}
                focusAfter={focusAfter}
                onChange={(ids) => onChange({ after: ids })}
              />
              {plan.hasBranch && (
                <FinishPicker
                  project={project}
                  hasBranch
                  prefix="then"
                  finish={finish ?? (mainWhen === 'now' ? undefined : 'review')}
                  whenNone={mainWhen === 'now' ? 'Nothing' : undefined}
                  focusAfter={focusAfter}
                  onChange={(next) => onChange({ finish: next })}
                  onOpenSettings={onOpenSettings && (() => onOpenSettings(project))}
                />
              )}
            </>
          )}
          {(plan.budget ?? (rivals.length === 0 && !isCompact)) && (
            <BudgetChip
              budget={plan.budget}
              prefix="budget"
              isForEach={batch !== undefined}
              focusAfter={focusAfter}
              onChange={(budget) => onChange({ budget })}
            />
          )}
          {onRaced && <Slot name="newTaskChoices" plan={plan} />}
        </div>
        <Rivals project={project} launchers={racers} rivals={rivals} onChange={setRivals} />
        {(finish || mainWhen !== 'now' || plan.permissions === 'sandboxed') && (
          <ApprovalHint
            project={project}
            launcher={launcher}
            permissions={plan.permissions}
            mode={mode}
            onSandbox={
              plan.hasBranch
                ? () => onChange(withAgent(draft, launcher?.id ?? '', { permissions: 'sandboxed' }))
                : undefined
            }
          />
        )}
        {plan.issues.length > 1 && (
          <Notice kind="warning">
            Others wrote these issues. Read all of each before an agent acts on it.
          </Notice>
        )}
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
            ? `@ file · / command · Shift+Enter new line${rivals.length > 0 || heldUp ? '' : ` · ${queueKeys()} queue`}`
            : 'Not a git repository, so the task works in the folder itself'}
        </p>
        {onRaced && plan.mayRace && rivals.length < MOST_RIVALS && (
          <Button look="quiet" onClick={addRival}>
            <Flag />
            {rivals.length > 0 ? 'Add a rival' : 'Race another agent'}
          </Button>
        )}
        <StartButtons plan={plan} running={starter.sent?.when} heldUp={heldUp} onStart={start} />
      </DialogFooter>
    </div>
  )
}

/** Starts a task. It shows nothing while there is no project. */
export function TaskForm(props: Props): ReactElement | undefined {
  const projects = useEngine((state) => state.projects)
  const project = projects[props.draft.projectId ?? ''] ?? Object.values(projects)[0]
  return project && <Form {...props} project={project} projects={Object.values(projects)} />
}
