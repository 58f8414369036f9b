import type { BaseRequest } from '../base-request'
import { option } from '../provider'

/** What both modes pass. */
export function commonFlags({ project, resume, fork, model, reasoning, args }: BaseRequest): string[] {
  return [
    ...(project?.isTrusted ? ['--approve'] : []),
    ...option('--session', resume),
    ...option('--fork', fork),
    ...option('--model', model),
    ...option('--thinking', reasoning),
    ...args,
  ]
}
