import type { PermissionOption } from '@agentclientprotocol/sdk'
import type { RequestOption } from '@shared/requests'

const NARROWEST_FIRST = ['allow_once', 'allow_always', 'reject_once', 'reject_always']

/** Every option of the agent's, lasting ones included, whatever order it likes. */
export const offeredOptions = (options: PermissionOption[]): RequestOption[] =>
  options
    .toSorted((a, b) => NARROWEST_FIRST.indexOf(a.kind) - NARROWEST_FIRST.indexOf(b.kind))
    .map(({ optionId, name, kind }) => ({
      id: optionId,
      label: name,
      effect: kind.startsWith('allow') ? 'allow' : 'deny',
    }))
