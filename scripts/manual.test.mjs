import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { root } from './lib/run.mjs'

const README = join(root, 'README.md')
const DOCS = readdirSync(join(root, 'docs'), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map(({ parentPath, name }) => join(parentPath, name))
const isPage = (path) => path.endsWith('.md')
const PAGES = [README, join(root, 'CHANGELOG.md'), ...DOCS.filter(isPage)]

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^ *```[^]*?^ *```/gm, '')

/** As GitHub names headings. */
function anchorsOf(page) {
  const slugs = Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length
    return earlier > 0 ? `${slug}-${earlier}` : slug
  })
}

const linksOf = (page) =>
  Array.from(
    proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g),
    ([, path, anchor]) => ({ page, target: path ? resolve(dirname(page), path) : page, anchor }),
  )

test('every relative link and anchor of the manual leads somewhere', () => {
  const anchors = new Map(PAGES.map((page) => [page, anchorsOf(page)]))
  const broken = PAGES.flatMap(linksOf)
    .filter(({ target, anchor }) => (anchor ? !anchors.get(target)?.includes(anchor) : !existsSync(target)))
    .map(({ page, target, anchor }) => `${relative(root, page)}: ${relative(root, target)}#${anchor ?? ''}`)
  expect(broken).toEqual([])
})

test('the README links to every page, and every picture is shown', () => {
  const isLinked = (file) =>
    (isPage(file) ? [README] : PAGES).flatMap(linksOf).some(({ target }) => target === file)
  expect(DOCS.filter((file) => !isLinked(file))).toEqual([])
})
