// Writes docs/methods.md from the contract's schemas and the comments beside them.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './run.mjs'

const SHARED = join(root, 'src', 'shared')
const PAGE = join(root, 'docs', 'methods.md')
const COMMENT = String.raw`/\*\* ([^\n]*) \*/\s*`

function typeOf(schema, names, isTop = false) {
  if (!isTop && names.has(schema)) return names.get(schema)
  const { def } = schema
  const of = (inner) => typeOf(inner, names)
  const kinds = {
    optional: () => of(def.innerType),
    default: () => of(def.innerType),
    catch: () => of(def.innerType),
    nullable: () => `${of(def.innerType)} | null`,
    pipe: () => of(def.in),
    custom: () => 'bytes',
    array: () => of(def.element).replace(/^[^{]* \| .*/, '($&)') + '[]',
    record: () => `{ [key]: ${of(def.valueType)} }`,
    enum: () => schema.options.map((option) => JSON.stringify(option)).join(' | '),
    literal: () => def.values.map((value) => JSON.stringify(value)).join(' | '),
    union: () => (def.options[0].def.type === 'custom' ? 'bytes' : def.options.map(of).join(' | ')),
    object() {
      const fields = Object.entries(def.shape).map(
        ([name, field]) => `${name}${field.def.type === 'optional' ? '?' : ''}: ${of(field)}`,
      )
      return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}'
    },
  }
  return kinds[def.type]?.() ?? def.type
}

/** The comment above a declaration, and those above its fields. */
function notesOn(source, opening, ending) {
  const [, own, body = ''] = new RegExp(`(?:${COMMENT})?${opening}([^]*?)(?=${ending})`).exec(source) ?? []
  const fields = Array.from(
    body.matchAll(new RegExp(`${COMMENT}(\\w+):`, 'g')),
    ([, note, name]) => `- \`${name}\`: ${note}`,
  )
  return [own, fields.join('\n')].filter(Boolean)
}

async function render() {
  const { createServer } = await import('vite')
  const vite = await createServer({
    root,
    configFile: false,
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, ws: false, watch: null },
  })
  const files = readdirSync(SHARED)
    .filter((name) => /^[\w-]+\.ts$/.test(name))
    .sort()
  const exported = Object.assign(
    {},
    ...(await Promise.all(files.map((name) => vite.ssrLoadModule(join(SHARED, name))))),
  )
  await vite.close()
  const source = `${files.map((name) => readFileSync(join(SHARED, name), 'utf8')).join('\n')}\n\n`.replaceAll(
    '\r',
    '',
  )
  const records = Object.entries(exported)
    .filter(([name]) => name.endsWith('Schema'))
    .map(([name, schema]) => ({
      name,
      schema,
      title: name[0].toUpperCase() + name.slice(1, -'Schema'.length),
    }))
    .sort((a, b) => (a.title < b.title ? -1 : 1))
  const names = new Map(records.map(({ schema, title }) => [schema, title]))

  const methods = Object.entries(exported.methods).flatMap(([name, { params, result }]) => [
    `### ${name}`,
    `\`${typeOf(params, names, true)}\` → \`${typeOf(result, names, true)}\``,
    ...notesOn(source, `(?<![\\w.])'?${name.replace('.', '\\.')}'?: method\\(`, String.raw`\n  [^ )}]|\n}`),
  ])
  const types = records.map(({ name, schema, title }) =>
    [
      `### ${title}`,
      `\`${typeOf(schema, names, true)}\``,
      ...notesOn(source, `export const ${name} =`, String.raw`\n[^ )}\]]`),
    ].join('\n\n'),
  )
  const all = [...methods, ...types].join('\n')
  const used = types.filter((_, index) => all.split(new RegExp(`\\b${records[index].title}\\b`)).length > 2)
  const opening = 'Generated from the schemas by `npm run format`. [Protocol](protocol.md) explains the rest.'
  return `${['# Methods', opening, '## Calls', ...methods, '## Records', ...used].join('\n\n')}\n`
}

export const writeReference = async () => writeFileSync(PAGE, await render())

export async function checkReference() {
  if (readFileSync(PAGE, 'utf8').replaceAll('\r', '') !== (await render()))
    throw new Error('docs/methods.md is out of date. Run "npm run format".')
}
