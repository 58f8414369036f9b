import { existsSync, readFileSync } from 'node:fs'
import { cp, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join, relative } from 'node:path'

/** Sources and symbols, which running a native module does not need. The sandbox's helpers are in its `vendor`. */
const UNNEEDED =
  /^(node_modules|deps|doc|third_party|typings)($|[\\/])|^vendor[\\/](?!seccomp|java-proxy-agent)|\.(pdb|map|cc|hh?|ts|inc|asm|S)$/

interface Manifest {
  version: string
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest

/** Each installed package that a folder depends on, wherever npm has put it. */
function dependenciesOf(folder: string, found = new Map<string, string>()): Map<string, string> {
  const { dependencies, optionalDependencies } = manifestIn(folder)
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const places = createRequire(join(folder, 'package.json')).resolve.paths(name) ?? []
    const place = places.map((modules) => join(modules, name)).find((path) => existsSync(path))
    if (place && !found.has(name) && name !== 'node-addon-api') dependenciesOf(place, found.set(name, place))
  }
  return found
}

/** Copies all that an engine needs, apart from its Node, out of the copy of Muster at `root`. */
export async function copyEngine(root: string, target: string): Promise<void> {
  const { version, dependencies } = manifestIn(root)
  const options = { recursive: true, dereference: true }
  await cp(join(root, 'out'), join(target, 'out'), options)
  for (const [name, folder] of dependenciesOf(root))
    await cp(folder, join(target, 'node_modules', name), {
      ...options,
      filter: (path) => !UNNEEDED.test(relative(folder, path)),
    })
  const manifest = { name: 'muster-engine', private: true, type: 'module', version, dependencies }
  await writeFile(join(target, 'package.json'), JSON.stringify(manifest))
}
