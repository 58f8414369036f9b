// Turns the tool calls of any agent into what the user is shown.
import { structuredPatch } from 'diff'
import { z } from 'zod'
import type { Action, FileDiff, PlanStep } from '@shared/chat'

const DIFF_PATIENCE_MS = 200

/** An agent's field that may be absent, null or of a shape that Muster does not know. */
export const maybe = <Value>(schema: z.ZodType<Value>): z.ZodCatch<z.ZodOptional<z.ZodType<Value>>> =>
  schema.optional().catch(undefined)
export const maybeText = maybe(z.string())
export const maybeNumber = maybe(z.number())

const marked = (mark: string, text: string): string[] =>
  text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line)
    : []

/** With `isExcerpt`, the texts are only parts of the file, so line numbers would mislead. */
export function diffOf(path: string, before: string, after: string, isExcerpt = false): FileDiff {
  const hunks = structuredPatch('', '', before, after, '', '', {
    context: 3,
    timeout: DIFF_PATIENCE_MS,
  })?.hunks
  const lines = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines: own }) => [
    isExcerpt ? '@@' : `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...own.filter((line) => !line.startsWith('\\')),
  ])
  return { path, patch: (lines ?? ['@@', ...marked('-', before), ...marked('+', after)]).join('\n') }
}

export const hunksOf = (patch: string): string =>
  patch.slice(Math.max(0, patch.search(/^@@/m))).replace(/\n+$/, '')

const editSchema = z.object({
  old_string: maybeText,
  new_string: maybeText,
  oldString: maybeText,
  newString: maybeText,
  oldText: maybeText,
  newText: maybeText,
})
const inputSchema = editSchema.extend({
  command: maybeText,
  file_path: maybeText,
  filePath: maybeText,
  path: maybeText,
  content: maybeText,
  edits: maybe(z.array(editSchema)),
  replace_all: maybe(z.boolean()),
  pattern: maybeText,
  url: maybeText,
  query: maybeText,
  description: maybeText,
})

function excerptOf(path: string, edit: z.infer<typeof editSchema>): string[] {
  const after = edit.new_string ?? edit.newString ?? edit.newText
  return after === undefined
    ? []
    : [diffOf(path, edit.old_string ?? edit.oldString ?? edit.oldText ?? '', after, true).patch]
}

/** Agents name their tools' fields alike. Whatever is not understood is shown as it came. */
export function actionOf(name: string, rawInput: unknown): Action {
  const input = inputSchema.safeParse(rawInput).data
  const path = input?.file_path ?? input?.filePath ?? input?.path
  const subject = path ?? input?.pattern ?? input?.url ?? input?.query ?? input?.description
  const title = subject ? `${name} ${subject}` : name
  if (input?.command && /bash|shell|command|exec/i.test(name) && !name.includes('__'))
    return { title: input.description ?? name, command: input.command }
  if (input && path && /write|edit|replace/i.test(name) && !name.includes('__')) {
    const patches =
      input.content === undefined
        ? (input.edits ?? [input]).flatMap((edit) => excerptOf(path, edit))
        : [diffOf(path, '', input.content).patch]
    if (patches.length > 0)
      return {
        title: input.replace_all ? `${title} (every occurrence)` : title,
        diffs: [{ path, patch: patches.join('\n') }],
      }
  }
  const isEmpty = typeof rawInput !== 'object' || Object.keys(rawInput ?? {}).length === 0
  return { title, input: isEmpty ? undefined : JSON.stringify(rawInput, null, 2) }
}

export const stepStatus = (status: string): PlanStep['status'] =>
  status === 'completed' ? 'done' : /^in_?progress$/i.test(status) ? 'active' : 'pending'

const blocksSchema = z.array(z.object({ type: maybeText, text: maybeText }))

/** The text of a string, or of a list of content blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  const blocks = blocksSchema.safeParse(content).data ?? []
  return blocks.flatMap(({ type, text }) => text ?? (type === 'image' ? '[image]' : [])).join('\n')
}
