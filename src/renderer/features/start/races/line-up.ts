import type { Params } from '@shared/contract'
import type { Mode } from '@shared/model'
import type { Launcher } from '@/engine/launchers'

export const MOST_RIVALS = 7

export interface Rival {
  launcher: Launcher
  /** Empty for the agent's own default. */
  model: string
}

export const canRace = ({ provider }: Launcher): boolean =>
  provider.installed && provider.kind === 'agent' && !provider.takesNoPrompt

export function entrantOf(
  { launcher: { params, provider }, model }: Rival,
  mode: Mode,
): Params<'races.create'>['entrants'][number] {
  return { ...params, model: model || undefined, mode: provider.canChat ? mode : 'terminal' }
}

/** Adds an agent that is not in the race yet, or else the first once more, to be given another model. */
export function withRival(rivals: Rival[], racers: Launcher[], first: Launcher | undefined): Rival[] {
  const taken = [first?.id, ...rivals.map(({ launcher }) => launcher.id)]
  const launcher = racers.find(({ id }) => !taken.includes(id)) ?? first
  return launcher ? [...rivals, { launcher, model: '' }] : rivals
}
