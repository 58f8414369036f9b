import { createContext } from 'react'
import type { Action } from '@shared/chat'

/** The folder that the conversation's agent works in. */
export const WorkingFolder = createContext('')

/** Drops the folder where it begins a path, unless the rest would then read as a path from the root or the home. */
function relativeIn(text: string, folder: string): string {
  const literal = folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  const separator = folder.startsWith('/') ? '/' : '[\\\\/]'
  return text.replace(new RegExp(`(?<=^|[\\s"'\`(])${literal}${separator}(?=[^\\s\\\\/~])`, 'g'), '')
}

/** Its title and its diffs name files from the folder. What it ran and printed stays as it was. */
export function withRelativePaths<Call extends Action>(call: Call, folder: string): Call {
  if (!folder) return call
  return {
    ...call,
    title: relativeIn(call.title, folder),
    diffs: call.diffs?.map((diff) =>
      diff.path.startsWith(folder) ? { ...diff, path: relativeIn(diff.path, folder) } : diff,
    ),
  }
}
