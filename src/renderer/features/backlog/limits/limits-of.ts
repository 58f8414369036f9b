import type { AccountLimit } from '@shared/budget'
import { ableHosts } from '@/engine/backlog'
import type { EngineState, Held } from '@/engine/store'

/** Of every connected host, the first to reset first. */
export const limitsOf = (hosts: EngineState['hosts']): Held<AccountLimit>[] =>
  ableHosts({ hosts })
    .flatMap((host) => (hosts[host]?.backlog?.limits ?? []).map((limit) => ({ ...limit, host })))
    .sort((a, b) => a.until - b.until)
