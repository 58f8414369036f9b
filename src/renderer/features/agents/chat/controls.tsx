import type { Capability } from '@shared/chat'
import { LOCK_REASONS } from '@shared/choices'
import type { Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { openDialog } from '@/ui/overlays'
import { isBypass } from './bypass'

export const can = ({ capabilities }: Session, capability: Capability): boolean =>
  capabilities?.includes(capability) ?? false

/** Why the engine would refuse this change now. */
export function refusalOf({ lock, state, name }: Session, capability: Capability): string | undefined {
  if (lock) return LOCK_REASONS[lock]
  if (state === 'exited')
    return capability === 'compact' ? `${name} is not running. Resume it first.` : undefined
  if (state === 'starting' || state === 'stopping') return `${name} is ${state}.`
  return state === 'idle' ? undefined : `${name} is not idle.`
}

export function clearConversation(session: Held<Session>): void {
  const refusal = refusalOf(session, 'clear')
  if (refusal) throw new Error(refusal)
  const clear = (): Promise<unknown> => engineOf(session).call('sessions.clear', { id: session.id })
  openDialog(
    <FormDialog title="Clear this conversation?" action="Clear" isDangerous focusesAction onSubmit={clear}>
      <p className="text-soft">{session.name} starts afresh and forgets what was said. Its files stay.</p>
    </FormDialog>,
  )
}

export const compactConversation = (session: Held<Session>): Promise<unknown> =>
  engineOf(session).call('sessions.compact', { id: session.id })

export const switchMode = (session: Held<Session>): Promise<unknown> =>
  engineOf(session).call('sessions.setMode', {
    id: session.id,
    mode: session.mode === 'chat' ? 'terminal' : 'chat',
  })

export const interrupt = (session: Held<Session>): Promise<unknown> =>
  engineOf(session).call('sessions.interrupt', { id: session.id })

export async function setPermissions(session: Held<Session>, permissions: string): Promise<unknown> {
  const apply = (): Promise<unknown> =>
    engineOf(session).call('sessions.setPermissions', { id: session.id, permissions })
  if (!isBypass(permissions)) return apply()
  // The keyboard starts on Cancel, so a second Enter changes nothing.
  return openDialog(
    <FormDialog title="Bypass permissions?" action="Bypass permissions" isDangerous onSubmit={apply}>
      <p className="text-soft">
        {session.name} will run any command and change any file without asking, inside this task or outside
        it.
      </p>
    </FormDialog>,
  )
}
