import { unlessSlow } from '../patience'
import { option } from '../provider'
import type { BaseRequest } from '../base-request'
import { isAtLeast } from '@shared/version'

const TRUST_FLAGS_SINCE = '1.0.0'

/** What both modes pass. */
export async function commonFlags(request: BaseRequest): Promise<string[]> {
  const { installation, project, resume, fork, model, reasoning, args } = request
  const passesTrust =
    project?.isTrusted &&
    isAtLeast(await unlessSlow(installation.version(), 3000, '0.0.0'), TRUST_FLAGS_SINCE)
  return [
    ...(passesTrust ? ['--approve'] : []),
    ...option('--session', resume),
    ...option('--fork', fork),
    ...option('--model', model),
    ...option('--thinking', reasoning),
    ...args,
  ]
}
