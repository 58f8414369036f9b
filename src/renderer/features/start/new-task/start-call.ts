import type { When } from '@shared/backlog'
import { split } from '@/engine/words'
import { lastPaneSize } from '@/shell/layout/pane-controls'
import { entrantOf } from '../races/line-up'
import { checkoutParams } from './CheckoutPickers'
import type { Plan } from './plan'
import type { StartCall } from './starts'

/** The one call that starts a plan. It throws a sentence if the plan is not complete. */
export function startCallOf(plan: Plan, when: When, skipSetup: boolean): StartCall {
  const { project, prompt, title, launcher, model, mode, checkout, pull, rivals, batch, finish, budget } =
    plan
  const command = launcher?.provider.kind === 'custom' ? split(plan.command, project.host) : undefined
  if (project.isStale) throw new Error('Its machine is not connected. Your prompt is kept.')
  if (!launcher) throw new Error('Muster is still looking for your agents. Try again in a moment.')
  if (command?.length === 0) throw new Error('Enter the command to run.')
  const permissions = plan.permissions || undefined
  const common = { projectId: project.id, title, skipSetup }

  if (rivals.length > 0) {
    if (when !== 'now') throw new Error('A race cannot wait in the backlog. Start it, or remove its rivals.')
    if (budget) throw new Error('A race has no budget. Remove it, or the rivals.')
    if (!prompt) throw new Error('A race needs a prompt.')
    const entrants = [{ launcher, model }, ...rivals].map((one) => ({ ...entrantOf(one, mode), permissions }))
    return { race: { ...common, prompt, base: checkout.name, entrants } }
  }
  const agent = { ...launcher.params, model: model || undefined, mode, permissions, command }
  const later = when === 'now' ? undefined : { when, after: plan.after.map(({ id }) => id) }
  if (batch) {
    if (batch.problem) throw new Error(batch.problem)
    const tasks = batch.items.map((item) => ({
      prompt: item.prompt,
      title: item.title,
      afterItems: item.afterItems,
    }))
    return {
      batch: {
        projectId: project.id,
        skipSetup,
        base: checkout.name,
        ...agent,
        ...later,
        finish,
        budget,
        tasks,
      },
    }
  }
  if (later && !prompt && launcher.provider.kind === 'agent')
    throw new Error('A task needs a prompt to wait in the backlog.')
  return {
    task: {
      ...common,
      ...(pull ? { pull: pull.number } : checkoutParams(project, checkout)),
      ...agent,
      ...lastPaneSize(),
      ...later,
      finish,
      budget,
      prompt: prompt || undefined,
    },
  }
}
