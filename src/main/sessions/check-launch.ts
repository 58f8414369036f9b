import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Profile } from '@shared/settings'
import { formatBytes } from '@shared/text'
import type { Provider } from '../providers/provider'
import { checkText } from './prompt-queue'

/** Refuses a session that this agent could not run as it is asked for. */
export function checkLaunch(
  { taskId, cwd, mode, prompt = '', permissions }: Params<'sessions.create'>,
  provider: Provider,
  profile: Profile | undefined,
): void {
  if (mode === 'chat' && !provider.chat)
    throw new MusterError('unsupported', `${provider.name} runs in terminal mode only.`)
  const inEffect = permissions ?? profile?.permissions
  if (inEffect === 'sandboxed' && !provider.oldestSandboxed)
    throw new MusterError(
      'unsupported',
      `${provider.name} has no sandbox that Muster can set. Claude Code and Codex have.`,
    )
  // A custom chat agent names its own modes once it runs.
  if (
    permissions &&
    !Object.hasOwn(provider.permissions ?? {}, permissions) &&
    !(mode === 'chat' && provider.kind === 'custom')
  )
    throw new MusterError('unsupported', `${provider.name} has no "${permissions}" permission mode.`)
  if (inEffect && mode !== 'chat' && provider.chat?.onlyPermissions?.includes(inEffect))
    throw new MusterError('unsupported', `${provider.name} can start in "${inEffect}" mode only as a chat.`)
  if (Buffer.byteLength(prompt) > LIMITS.promptBytes) {
    const limit = formatBytes(LIMITS.promptBytes)
    throw new MusterError(
      'too_large',
      `A first prompt may be ${limit} at most. Put it in a file and name the file.`,
    )
  }
  if (mode === 'chat' && prompt.trim()) checkText(prompt)
  if ((taskId === undefined) === (cwd === undefined))
    throw new MusterError('invalid', 'A session needs either "taskId" or "cwd".')
}
