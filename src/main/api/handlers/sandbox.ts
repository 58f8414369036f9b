import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isFolder } from '../../store/files'
import type { TaskContext } from '../../tasks/context'
import { registriesOf } from '../../tasks/sandbox/registries'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import type { Handlers } from '../rpc/rpc'

/** A project often keeps each toolchain in a folder of its own. */
function withSubfolders(path: string): string[] {
  const entries = isFolder(path) ? readdirSync(path, { withFileTypes: true }) : []
  const folders = entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
  return [path, ...folders.map(({ name }) => join(path, name))]
}

export function sandboxHandlers({
  tasks: { store, sandboxes },
  work,
}: {
  tasks: TaskContext
  work: Work
}): Pick<Handlers<Connection>, 'sandbox.status' | 'sandbox.leave'> {
  return {
    async 'sandbox.status'({ projectId }) {
      const project = projectId === undefined ? undefined : store.projects.get(projectId)
      const hosts = project ? sandboxes.hostsOf(project.id) : []
      const usual = project ? registriesOf(withSubfolders(project.path)) : []
      return {
        ...(await sandboxes.lack()),
        hosts,
        proposedHosts: usual.filter((host) => !hosts.includes(host)),
      }
    },
    'sandbox.leave': ({ taskId }) => ({ task: work.sandboxWatch.leave(taskId) }),
  }
}
