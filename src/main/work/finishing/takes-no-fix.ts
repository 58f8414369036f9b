import type { Session } from '@shared/model'

/** It would only be run again from its start. */
export const takesNoFix = ({ provider, mode, state }: Session): boolean =>
  provider === 'custom' && mode === 'terminal' && state === 'exited'
