// How another agent is launched in the place of one that is at its limit. It may never do more than that one.
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Profile } from '@shared/settings'
import type { Provider } from '../../providers/provider'

/** Flags that set what an agent may do, behind the back of its permission mode. */
const SETS_PERMISSIONS =
  /^-(-(dangerously|allow|yolo|full-auto|permission-mode|approval-mode|ask-for-approval|sandbox)|[asy]$)|^(sandbox_mode|approval_policy) ?=/

export type Choice = Pick<
  Params<'sessions.create'>,
  'provider' | 'profile' | 'mode' | 'model' | 'reasoning' | 'permissions' | 'args' | 'command'
> & { beforePlan?: string }

export interface Launcher {
  provider: Pick<Provider, 'id' | 'name' | 'permissions'>
  profile?: Profile
  /** What the settings add to each launch of its agent. */
  usualArgs?: string[]
}

const hasModes = ({ provider }: Launcher): boolean => Object.keys(provider.permissions ?? {}).length > 0

const haveSameArgs = (one: Launcher, other: Launcher): boolean =>
  one.profile?.args?.join('\0') === other.profile?.args?.join('\0')

function permissionsFor(choice: Choice, from: Launcher, to: Launcher): string | undefined {
  const chosen = choice.permissions ?? from.profile?.permissions
  if (chosen) return chosen
  // The task runs as its agent is set up to, which says nothing of another agent or profile.
  const isAlike = from.provider.id === to.provider.id || (!hasModes(from) && !hasModes(to))
  const wasHeld = !haveSameArgs(from, to) && from.profile?.args?.some((arg) => SETS_PERMISSIONS.test(arg))
  return isAlike && !wasHeld && !to.profile?.permissions ? undefined : 'ask'
}

function wideningFlag(from: Launcher, to: Launcher): string | undefined {
  const ofProfile = haveSameArgs(from, to) ? [] : (to.profile?.args ?? [])
  const ofAgent = from.provider.id === to.provider.id ? [] : (to.usualArgs ?? [])
  // The task's own mode comes later, and so replaces the usual one.
  return [...ofProfile, ...ofAgent.filter((arg) => !arg.startsWith('--permission-mode'))].find((arg) =>
    SETS_PERMISSIONS.test(arg),
  )
}

export function standInFor(choice: Choice, from: Launcher, to: Launcher): Choice {
  const permissions = permissionsFor(choice, from, to)
  // A new session would leave its plan for its profile's mode, and not for the one that the task had before.
  const [before, after] = [choice.beforePlan ?? from.profile?.permissions, to.profile?.permissions]
  if (permissions === 'plan' && before !== after && (before === 'sandboxed' || after))
    throw new MusterError('untrusted', 'After its plan, it would have other permissions than the task.')
  const flag = wideningFlag(from, to)
  if (flag && permissions !== 'bypass')
    throw new MusterError('untrusted', `With ${flag}, it might do more than the task may.`)
  const { model, reasoning } = choice
  return {
    ...(from.provider.id === to.provider.id && { model, reasoning, args: choice.args }),
    provider: to.provider.id,
    profile: to.profile?.name,
    mode: choice.mode,
    permissions,
  }
}
