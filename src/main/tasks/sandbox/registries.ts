import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../processes/environment'
import { userHome } from '../../providers/user-home'
import { replaceFile } from '../../store/files'

const REGISTRIES = [
  { files: ['package.json'], hosts: ['registry.npmjs.org'] },
  { files: ['yarn.lock'], hosts: ['registry.yarnpkg.com', 'repo.yarnpkg.com'] },
  { files: ['pyproject.toml', 'requirements.txt'], hosts: ['pypi.org', 'files.pythonhosted.org'] },
  { files: ['Cargo.toml'], hosts: ['index.crates.io', 'static.crates.io'] },
  { files: ['go.mod'], hosts: ['proxy.golang.org', 'sum.golang.org'] },
  { files: ['Gemfile'], hosts: ['rubygems.org', 'index.rubygems.org'] },
  { files: ['pom.xml', 'build.gradle', 'build.gradle.kts'], hosts: ['repo.maven.apache.org'] },
  { files: ['build.gradle', 'build.gradle.kts'], hosts: ['plugins.gradle.org', 'services.gradle.org'] },
]

/** Where the package managers of these folders download from. */
export const registriesOf = (folders: string[]): string[] =>
  REGISTRIES.filter(({ files }) =>
    folders.some((folder) => files.some((name) => existsSync(join(folder, name)))),
  ).flatMap(({ hosts }) => hosts)

const CACHE_VARIABLES = [
  ['npm_config_cache', 'npm_config_store_dir', 'pnpm_config_store_dir', 'npm_config_devdir', 'COREPACK_HOME'],
  ['YARN_CACHE_FOLDER', 'YARN_GLOBAL_FOLDER', 'BUN_INSTALL_CACHE_DIR', 'DENO_DIR'],
  ['PIP_CACHE_DIR', 'UV_CACHE_DIR', 'POETRY_CACHE_DIR', 'PRE_COMMIT_HOME'],
  ['CARGO_HOME', 'GOCACHE', 'GOPATH', 'GOMODCACHE', 'GRADLE_USER_HOME', 'BUNDLE_USER_HOME', 'BUNDLE_PATH'],
].flat()

/** The user's own caches are read-only, since what is put there later runs outside any sandbox. */
export const cachesIn = (folder: string): Environment =>
  Object.fromEntries(CACHE_VARIABLES.map((name) => [name, join(folder, name.toLowerCase())]))

/** An address with no password in it, for all packages or for a scope. */
const REGISTRY_LINE = /^\s*(@[\w.-]+:)?registry\s*=\s*[^@\s]+\s*$/

/** The user's `.npmrc` is hidden for its tokens. Without its registries, a private name would be fetched from the public one. */
export function npmRegistries(env: Environment, hidden: string[], folder: string): Environment {
  const own = env.NPM_CONFIG_USERCONFIG || join(userHome(env), '.npmrc')
  if (!existsSync(own) || !hidden.includes(realpathSync.native(own))) return {}
  const lines = readFileSync(own, 'utf8')
    .split(/\r?\n/)
    .filter((line) => REGISTRY_LINE.test(line))
  const copy = join(folder, 'npmrc')
  replaceFile(copy, lines.map((line) => `${line}\n`).join(''))
  return { NPM_CONFIG_USERCONFIG: copy }
}
