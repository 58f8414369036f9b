import { useEffect, useRef, useState } from 'react'
import type { When } from '@shared/backlog'
import type { Task } from '@shared/model'
import type { ProjectConfigFile } from '@shared/project-config'
import { engineOf } from '@/engine/connection'
import { desktop } from '@/ui/desktop'
import { toast } from '@/ui/overlays'
import { randomId } from '@/ui/random-id'
import { NOTHING_UNSENT, unsentOf } from './draft'
import type { Draft } from './draft'
import type { Plan } from './plan'
import { startCallOf } from './start-call'
import { forgetStart, giveBack, keepStart, noteStarted, sendStart } from './starts'
import type { Start, Started } from './starts'

export type TrustAnswer = 'trust' | 'skip'

export interface StartListeners {
  onChange: (changes: Partial<Draft>) => void
  /** Not called if the form has been closed meanwhile. */
  onStarted: (task: Task) => void
  /** The same, for tasks that have gone into the backlog. */
  onQueued: (tasks: Task[]) => void
  /** With it, the form also offers races and GitHub's issues. */
  onRaced?: (raceId: string) => void
}

interface Starter {
  start: (draft: Draft, plan: Plan, when: When, answer?: TrustAnswer) => Promise<void>
  /** The draft that is on its way, which the form goes on showing. */
  sent?: { draft: Draft; when: When }
  /** The `muster.json` that held the last start up. */
  asked?: { projectId: string; file: ProjectConfigFile; when: When }
}

async function offerOnClipboard({ prompt, mode, launcher }: Plan): Promise<void> {
  if (!prompt || mode !== 'terminal' || !launcher?.provider.takesNoPrompt) return
  await desktop.writeClipboard(prompt)
  toast(`${launcher.name} cannot start with a prompt, so yours is on the clipboard.`)
}

export function useStart({ onChange, onStarted, onQueued, onRaced }: StartListeners): Starter {
  const [asked, setAsked] = useState<Starter['asked']>()
  const [sent, setSent] = useState<Starter['sent']>()
  const isOpen = useRef(true)
  useEffect(() => {
    isOpen.current = true
    return () => void (isOpen.current = false)
  }, [])

  /** Resolves to false when the user has to look at `muster.json` first. */
  async function settleTrust(
    { project, checkout }: Plan,
    when: When,
    answer?: TrustAnswer,
  ): Promise<boolean> {
    const engine = engineOf(project)
    if (answer === 'skip' || !project.isGit || checkout.kind === 'folder' || checkout.kind === 'worktree')
      return true
    const file = await engine.call('projects.config', { id: project.id })
    if (answer === 'trust' && asked?.file.digest === file.digest) {
      const { isTrusted } = await engine.call('projects.trust', { id: project.id, digest: file.digest })
      if (isTrusted) setAsked(undefined)
      return isTrusted
    }
    // With no one to ask, it starts without its set-up, and its banner asks.
    if (!isOpen.current) return true
    setAsked(file.isTrusted ? undefined : { projectId: project.id, file, when })
    return file.isTrusted
  }

  async function start(draft: Draft, plan: Plan, when: When, answer?: TrustAnswer): Promise<void> {
    const { host, id: projectId } = plan.project
    const call = startCallOf(plan, when, answer === 'skip')
    const own: Start = { requestId: randomId(), host, at: Date.now(), call, unsent: unsentOf(draft) }
    let started: Started | undefined
    keepStart(own, draft.imagesKey)
    setSent({ draft, when })
    onChange({ ...NOTHING_UNSENT, projectId, launcher: plan.launcher?.id })
    try {
      if (await settleTrust(plan, when, answer)) started = await sendStart(own)
    } catch (error) {
      if (isOpen.current) throw error
      giveBack(own, error)
    } finally {
      if (!started && isOpen.current) onChange(own.unsent)
      if (!started) setSent(undefined)
      forgetStart(own, isOpen.current ? draft.imagesKey : undefined)
    }
    if (!started) return
    await offerOnClipboard(plan)
    if (!isOpen.current) return
    if ('raceId' in started) return onRaced?.(started.raceId)
    if ('tasks' in started) return onQueued(started.tasks)
    noteStarted(started.task, host)
    if (when === 'now') onStarted(started.task)
    else onQueued([started.task])
  }

  return { start, sent, asked }
}
