import { z } from 'zod'
import { id, path, text } from './fields'
import { LIMITS } from './limits'
import { method, once } from './method'

const file = { taskId: id, path }
const content = z.string().max(LIMITS.editedBytes)
const paths = z.array(path).max(LIMITS.pathsAtOnce)

export const fileMatchSchema = z.object({
  path: z.string(),
  line: z.number(),
  /** Of a long line, only the part around the match. */
  text: z.string(),
})
export type FileMatch = z.infer<typeof fileMatchSchema>

export const folderEntrySchema = z.object({ name: z.string(), isFolder: z.boolean(), isLink: z.boolean() })
export type FolderEntry = z.infer<typeof folderEntrySchema>

export const fileMarkSchema = z.enum(['added', 'modified', 'deleted', 'ignored'])
export type FileMark = z.infer<typeof fileMarkSchema>

/** Edits that have not been saved to their file. */
export const draftSchema = z.object({
  /** Chosen by whoever stores it, and new each time. */
  revision: id,
  text: content,
  /** The version of the file that was edited. Absent if there was no file. */
  version: id.optional(),
  /** The text of that version. If it is left out, the draft that is replaced hands its own on. */
  original: content.optional(),
})
export type Draft = z.infer<typeof draftSchema>

/** A task's files. Each path is from the top of its checkout, with `/` between folders. */
export const fileMethods = {
  /** `text` has the file's own line ends, and no byte order mark. */
  'files.read': method(file, {
    text: z.string(),
    version: z.string(),
    encoding: z.enum(['utf-8', 'utf-16le', 'utf-16be', 'windows-1252']),
    hasBom: z.boolean(),
  }),
  /** Is refused with `conflict` unless the file is still at `version`. Without one, it only makes a new file. */
  'files.write': method({ ...file, text: content, version: id.optional(), ...once }, { version: z.string() }),
  'files.image': method(file, { mimeType: z.string(), base64: z.string(), bytes: z.number() }),
  /** In text files that git does not ignore. A search ends this connection's earlier one of the same `name`. */
  'files.search': method(
    {
      taskId: id,
      query: text(LIMITS.queryLength)
        .min(1)
        .regex(/^[^\r\n]*$/, 'must be one line'),
      matchCase: z.boolean().optional(),
      wholeWord: z.boolean().optional(),
      /** Takes the query for an extended regular expression. */
      regex: z.boolean().optional(),
      name: id.optional(),
    },
    { matches: z.array(fileMatchSchema), isCut: z.boolean() },
  ),
  /** All that git does not ignore. `paths` is left out if the list is still the `known` version. */
  'files.list': method(
    { taskId: id, known: id.optional() },
    { paths: z.array(z.string()).optional(), version: z.string(), isCut: z.boolean() },
  ),
  /** What these folders hold, ignored files included. `.` is the top, and one that is not there is left out. */
  'files.folders': method(
    { taskId: id, paths },
    {
      folders: z.array(
        z.object({ path: z.string(), entries: z.array(folderEntrySchema), problem: z.string().optional() }),
      ),
    },
  ),
  /** How files differ from the task's base. A folder that is ignored as a whole has one mark. */
  'files.marks': method(
    { taskId: id },
    { marks: z.array(z.object({ path: z.string(), mark: fileMarkSchema })) },
  ),
  /** The file that each name in an agent's output stands for, if there is just one. */
  'files.locate': method({ taskId: id, names: paths }, { paths: z.array(z.string().nullable()) }),
  /** Brings `files.changed` when one of these files or folders changes, or its draft. No paths end the watch. */
  'files.watch': method({ name: id, taskId: id, paths }, {}),

  'drafts.get': method(file, { draft: draftSchema.optional() }),
  /** Without `draft`, it removes one. It is refused with `conflict` if the present one is not among `replaces`. */
  'drafts.set': method({ ...file, draft: draftSchema.optional(), replaces: z.array(id).max(100) }, {}),
}
