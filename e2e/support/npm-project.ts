import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import which from 'which'
import type { World } from './world'

/** The real npm, with its calls noted, and a registry on loopback. */
export async function installNpm(world: World) {
  const tarballs = new Map<string, Buffer>()
  const server = createServer(({ url = '' }, response) =>
    response.writeHead(tarballs.has(url) ? 200 : 404, { connection: 'close' }).end(tarballs.get(url)),
  ).unref()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  world.write('home/.npmrc', `registry=${registry}\nupdate-notifier=false\nfetch-retries=0\n`)
  world.script('npm', `echo "$*" >> ~/npm-calls\nexec ${which.sync('npm')} "$@"`)

  return {
    /** How often `npm ci` has run. */
    installs: () => world.read('home/npm-calls').match(/^ci\b/gm)?.length ?? 0,
    /** Returns what a lock file says of the package. */
    publish(name: string, version: string, files: Record<string, string>, scripts?: object) {
      const [folder, path] = [`packed/${name}-${version}`, `/${name}/-/${name}-${version}.tgz`]
      const all = { ...files, 'package.json': JSON.stringify({ name, version, scripts }) }
      for (const [file, text] of Object.entries(all)) world.write(`${folder}/package/${file}`, text)
      const tarball = execFileSync('tar', ['-cz', '-C', world.path(folder), 'package'])
      tarballs.set(path, tarball)
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`
      return { version, resolved: registry + path, integrity, hasInstallScript: scripts && true }
    },
  }
}

/** `package.json` and its lock file, for these published packages. */
export function npmFiles(packages: Record<string, { version: string }>, scripts: object = {}) {
  const entries = Object.entries(packages)
  const dependencies = Object.fromEntries(entries.map(([name, { version }]) => [name, version]))
  const locked = Object.fromEntries(entries.map(([name, entry]) => [`node_modules/${name}`, entry]))
  return {
    'package.json': JSON.stringify({ name: 'api', scripts, dependencies }),
    'package-lock.json': JSON.stringify({
      name: 'api',
      lockfileVersion: 3,
      packages: { '': { name: 'api', dependencies }, ...locked },
    }),
  }
}
