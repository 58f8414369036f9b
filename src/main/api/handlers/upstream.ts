import type { upstreamMethods } from '@shared/upstream-contract'
import type { GitHub } from '../../tasks/github/github'
import type { ProjectUpstreams } from '../../tasks/upstream/project-upstreams'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import { afterRecovery } from '../rpc/rpc'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  upstreams: ProjectUpstreams
  github: GitHub
  work: Work
  recovered: Promise<void>
}

type UpstreamHandlers = Pick<Handlers<Connection>, keyof typeof upstreamMethods>

export function upstreamHandlers({ upstreams, github, work, recovered }: Needed): UpstreamHandlers {
  return afterRecovery<UpstreamHandlers>(recovered, {
    'projects.fetch': async ({ id }) => ({ project: await upstreams.fetch(id) }),
    'projects.updateBase': async ({ id }) => ({ project: await upstreams.update(id) }),
    'projects.push': async ({ id, remote }) => ({ project: await upstreams.push(id, remote) }),
    'tasks.updateFromBase': ({ id }) => work.keepingUp.updateFromBase(id),
    'tasks.push': async ({ id, remote }) => ({ task: await github.push(id, remote) }),
  })
}
