import type { EngineClient } from './client'
import { MusterError } from './errors'
import type { ProjectConfigFile } from './project-config'
import { asList } from './text'

/** Such a project has not said yet how it is set up. */
export const hasOnlyHosts = ({ config }: ProjectConfigFile): boolean =>
  Object.keys(config).join() === 'sandboxHosts'

/** A project without a `muster.json` gets a private one, since nobody has asked for a file in their checkout. */
export async function allowHosts(
  engine: Pick<EngineClient, 'call'>,
  id: string,
  hosts: string[],
): Promise<void> {
  const { config, isTrusted, kept, path } = await engine.call('projects.config', { id })
  if (!isTrusted) throw new MusterError('untrusted', `${path} has not been trusted in its present form.`)
  const sandboxHosts = [...new Set([...asList(config.sandboxHosts), ...hosts])]
  await engine.call('projects.configure', { id, values: { sandboxHosts }, private: kept !== 'shared' })
}
