import { engineOf } from '@/engine/connection'

/** An engine from before budgets would ignore one. It refuses this call, in a sentence. */
export async function refuseIfNoBudgets(place: { host: string }): Promise<void> {
  await engineOf(place).call('backlog.budget', {})
}
