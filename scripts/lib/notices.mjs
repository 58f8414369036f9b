import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i
const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/
const HEADING = `Muster includes the following libraries and fonts.
The notices of Electron and Chromium come with Electron, as LICENSE.electron.txt and LICENSES.chromium.html in a package.`

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'))

/** A style sheet's imports are inlined before the bundler sees them, so it does not list them. */
function withImports(file, root) {
  if (!file.endsWith('.css') || PACKAGE_FOLDER.test(file)) return [file]
  return [...readFileSync(file, 'utf8').matchAll(/^@import ['"](.+?)['"]/gm)].flatMap(([, name]) =>
    withImports(name.startsWith('.') ? resolve(dirname(file), name) : join(root, 'node_modules', name), root),
  )
}

/** These ship as they are, beside the bundles. */
const installedDependencies = (root) =>
  Object.entries(readJson(join(root, 'package-lock.json')).packages)
    .filter(([path, { dev }]) => path && !dev && existsSync(join(root, path, 'package.json')))
    .map(([path]) => join(root, path))

export function noticeOf(folder) {
  const { name, version, license, author } = readJson(join(folder, 'package.json'))
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim())
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence.`)
  const credit = `It comes with no licence file.${author ? ` Its author is ${author.name ?? author}.` : ''}`
  return `${name} ${version}${license ? ` (${license})` : ''}\n\n${texts.join('\n\n') || credit}`
}

/** A Vite plugin. Give the same one to every build, and `file` gets the notices of all that they include. */
export function notices(root, file) {
  const folders = new Set(installedDependencies(root))
  return {
    name: 'notices',
    writeBundle(_, bundle) {
      const ids = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds)
      for (const id of ids
        .filter((each) => !each.startsWith('\0'))
        .flatMap((each) => withImports(each, root))) {
        const folder = PACKAGE_FOLDER.exec(id)?.[0]
        if (folder) folders.add(resolve(folder))
      }
      const entries = [...new Set([...folders].map(noticeOf))].sort()
      writeFileSync(file, `${[HEADING, ...entries].join(`\n\n${'='.repeat(80)}\n`)}\n`)
    },
  }
}
