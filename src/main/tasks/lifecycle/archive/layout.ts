// An archive lies in the repository, as `muster/archives/<task id>` in its git folder:
//   record/        the worktree's own git folder: HEAD, index, any merge or rebase, and its submodules
//   files/         every file that checking out that index would not reproduce
//   manifest.json
// The ref `refs/muster/archives/<task id>` keeps the objects that these need from being collected.
import { join } from 'node:path'
import { z } from 'zod'

export const manifestSchema = z.object({
  format: z.literal(1),
  head: z.string().optional(),
  /** Absent when HEAD was detached. */
  branch: z.string().optional(),
  submodules: z.array(z.object({ path: z.string(), gitFolder: z.string() })),
  /** Raw paths that the index has and the worktree had not. */
  absent: z.array(z.string()),
  /** Raw paths of folders with other permissions than a new one gets. */
  folderModes: z.array(z.tuple([z.string(), z.number()])),
  /** False if git could not check out every file; those are in `files/`. */
  isIndexComplete: z.boolean(),
  /** What deleting the archive would lose. */
  losses: z.array(z.string()),
})
export type Manifest = z.infer<typeof manifestSchema>

export const archiveFolder = (commonDir: string, taskId: string): string =>
  join(commonDir, 'muster', 'archives', taskId)
export const archiveRef = (taskId: string): string => `refs/muster/archives/${taskId}`
