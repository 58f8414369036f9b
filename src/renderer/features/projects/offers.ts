import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { Project } from '@shared/model'
import type { ProjectConfigFile, Suggestion } from '@shared/project-config'
import { hasOnlyHosts } from '@shared/sandbox'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'

/** What is proposed for a project that has no `muster.json`. */
export interface Offer extends Suggestion {
  file: ProjectConfigFile
}

/** By project. `null` once it is known that there is none. */
const useOffers = create<Record<string, Offer | null>>(() => ({}))

async function askFor(project: Held<Project>): Promise<Offer | null> {
  if (!project.isGit || project.isDemo) return null
  const [engine, { id }] = [engineOf(project), project]
  const file = await engine.call('projects.config', { id })
  if (file.kept && !hasOnlyHosts(file)) return null
  const suggestion = await engine.call('projects.suggestConfig', { id })
  return Object.keys(suggestion.values).length + suggestion.problems.length > 0
    ? { ...suggestion, file }
    : null
}

/** It never fails, since a task can start without it. */
export async function loadOffer(project: Held<Project>): Promise<Offer | null> {
  const offer = await askFor(project).catch(() => null)
  useOffers.setState({ [project.id]: offer })
  return offer
}

/** With `once`, a project that had nothing to offer is not looked at again, which would run git. */
export function useOffer(project: Held<Project>, looks: 'afresh' | 'once'): Offer | undefined {
  const look = useEffectEvent((id: string) => {
    if (looks === 'afresh' || useOffers.getState()[id] !== null) void loadOffer(project)
  })
  useEffect(() => look(project.id), [project.id])
  return useOffers((offers) => offers[project.id]) ?? undefined
}

/** `file` is what the user has in front of them, so it is trusted, and a file that changed meanwhile is not saved over. */
export async function saveConfig(
  project: Held<Project>,
  file: ProjectConfigFile,
  values: Record<string, unknown>,
  isPrivate: boolean,
): Promise<void> {
  const [engine, { id }] = [engineOf(project), project]
  await engine.call('projects.trust', { id, digest: file.digest })
  await engine.call('projects.configure', { id, values, private: isPrivate })
  useOffers.setState({ [id]: null })
}
