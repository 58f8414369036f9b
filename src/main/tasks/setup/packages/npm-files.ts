import { join } from 'node:path'
import { z } from 'zod'
import { parseConfig, readConfigText } from '../../../store/config-file'
import { readJson } from '../../../store/files'

const manifestSchema = z.object({
  scripts: z.record(z.string(), z.unknown()).optional(),
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
})
export type Manifest = z.infer<typeof manifestSchema>

const lockSchema = z.object({
  packages: z.record(
    z.string(),
    z.object({
      resolved: z.string().optional(),
      link: z.boolean().optional(),
      optional: z.boolean().optional(),
      hasInstallScript: z.boolean().optional(),
      os: z.array(z.string()).optional(),
    }),
  ),
})
export type Lock = z.infer<typeof lockSchema>
type Locked = Lock['packages'][string]

/** In the order in which npm prefers them. */
export const NPM_LOCKS = ['npm-shrinkwrap.json', 'package-lock.json']
/** The project's own scripts that `npm ci` runs. */
const INSTALL_SCRIPTS = /^((pre|post)?(install|prepare)|prepublish|dependencies)$/

/** It throws a sentence if the file cannot be parsed. An absent one is empty. */
export function readManifest(folder: string): Manifest {
  const path = join(folder, 'package.json')
  return parseConfig(readConfigText(path), path, manifestSchema).config
}

/** Nothing for the format of npm 6, which does not say what has scripts. */
export const readLock = (folder: string): Lock | undefined =>
  lockSchema.safeParse(NPM_LOCKS.map((name) => readJson(join(folder, name))).find(Boolean)).data

export const ownInstallScripts = ({ scripts = {} }: Manifest): string[] =>
  Object.keys(scripts).filter((name) => INSTALL_SCRIPTS.test(name))

const isInstalledOn = ({ os = [] }: Locked, platform: string): boolean =>
  !os.includes(`!${platform}`) && (os.includes(platform) || os.every((name) => /^(!|any$)/.test(name)))

export const packagesWithScripts = ({ packages }: Lock, platform: string): Locked[] =>
  Object.values(packages).filter((locked) => locked.hasInstallScript && isInstalledOn(locked, platform))

/** Whether some packages come from the project's own files, as workspaces do. */
export const hasLocalPackages = ({ workspaces }: Manifest, { packages }: Lock): boolean =>
  workspaces !== undefined ||
  Object.values(packages).some(({ link, resolved }) => link || /^(git\+)?file:/.test(resolved ?? ''))
