import { useRef, useState } from 'react'
import { split } from 'shlex'
import type { Result } from '@shared/contract'
import type { Session } from '@shared/model'
import type { ProjectConfigFile } from '@shared/project-config'
import { desktop } from '../desktop'
import { engineOf } from '../engine/connection'
import { useEngine } from '../engine/store'
import { entrantOf } from '../races/line-up'
import { lastPaneSize } from '../terminal/panes'
import { toast } from '../ui/overlays'
import { placeParams } from './PlacePickers'
import { NOTHING_UNSENT } from './draft'
import type { Draft } from './draft'
import type { Plan } from './plan'

type TrustAnswer = 'trust' | 'skip'

export interface StartListeners {
  onChange: (changes: Partial<Draft>) => void
  onStarted: (session: Session) => void
  /** With it, the form also offers races and GitHub's issues. */
  onRaced?: (raceId: string) => void
}

interface Starter {
  start: (answer?: TrustAnswer) => Promise<void>
  /** The `muster.json` that held the last start up. */
  untrusted?: ProjectConfigFile
}

export function useStart(plan: Plan, { onChange, onStarted, onRaced }: StartListeners): Starter {
  const { project, prompt, title, launcher, model, mode, place, pull, rivals } = plan
  const kind = launcher?.provider.kind
  const [asked, setAsked] = useState<{ projectId: string; file: ProjectConfigFile }>()
  const untrusted = asked?.projectId === project.id ? asked.file : undefined
  /** If the agent fails to start, trying again uses the task that was already made. */
  const made = useRef<{ recipe: string; taskId: string }>(undefined)

  /** Resolves to false when the user has to look at `muster.json` first. */
  async function settleTrust(answer?: TrustAnswer): Promise<boolean> {
    const engine = engineOf(project)
    if (answer === 'skip' || !project.isGit || place.kind === 'folder' || place.kind === 'worktree')
      return true
    const file = await engine.call('projects.config', { id: project.id })
    if (answer === 'trust' && untrusted?.digest === file.digest)
      return (await engine.call('projects.trust', { id: project.id, digest: file.digest })).isTrusted
    setAsked(file.isTrusted ? undefined : { projectId: project.id, file })
    return file.isTrusted
  }

  async function start(answer?: TrustAnswer): Promise<void> {
    const engine = engineOf(project)
    const command = kind === 'custom' ? split(plan.command) : undefined
    if (project.isStale) throw new Error('Its machine is not connected. Your prompt is kept.')
    if (!launcher) throw new Error('Muster is still looking for your agents. Try again in a moment.')
    if (command?.length === 0) throw new Error('Enter the command to run.')
    const where = { projectId: project.id, title, ...placeParams(project, place) }
    if (rivals.length > 0 && !prompt) throw new Error('A race needs a prompt.')
    if (!(await settleTrust(answer))) return
    const clear = (): void => onChange({ ...NOTHING_UNSENT, projectId: project.id, launcher: launcher.id })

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

  return { start, untrusted }
}
