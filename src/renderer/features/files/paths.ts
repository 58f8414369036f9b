export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** Empty at the top. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

/** The innermost first. */
export function foldersAround(path: string): string[] {
  const folders: string[] = []
  for (let folder = folderOf(path); folder; folder = folderOf(folder)) folders.push(folder)
  return folders
}

/** Where a link in a document leads. Nothing if that is outside the task. */
export function linkedFrom(document: string, link: string): string | undefined {
  const parts = link.startsWith('/') ? [] : document.split('/').slice(0, -1)
  for (const part of link.split('/')) {
    if (part === '..' && parts.pop() === undefined) return undefined
    if (!['', '.', '..'].includes(part)) parts.push(part)
  }
  return parts.join('/') || undefined
}

export const isMarkdown = (path: string): boolean => /\.(md|markdown|mdx)$/i.test(path)
