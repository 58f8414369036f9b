import { engineOf } from '@/engine/connection'

/**
 * An engine from before the backlog ignores `when`, `after` and `finish`, and would start at once what was to be held.
 * It refuses this call, in a sentence.
 */
export async function refuseIfNoBacklog(place: { host: string }): Promise<void> {
  await engineOf(place).call('backlog.status', {})
}
