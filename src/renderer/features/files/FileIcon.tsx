import { File, FileBraces, FileCode, FileImage, FileText } from 'lucide-react'
import type { ReactElement } from 'react'
import { imageTypeOf } from '@shared/image-types'

const PROSE = /\.(md|mdx|markdown|txt|rst|adoc)$/i
const DATA = /\.(jsonc?|ya?ml|toml|lock|ini|xml)$/i
const CODE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|s?css|html|vue|svelte|lua|zig)$/i

export function FileIcon({ path, className = '' }: { path: string; className?: string }): ReactElement {
  const props = { className: `text-faint ${className}` }
  if (imageTypeOf(path)) return <FileImage {...props} />
  if (PROSE.test(path)) return <FileText {...props} />
  if (DATA.test(path)) return <FileBraces {...props} />
  return CODE.test(path) ? <FileCode {...props} /> : <File {...props} />
}

export const UnsavedDot = (): ReactElement => (
  <span role="img" aria-label="Unsaved" className="size-1.5 shrink-0 rounded-full bg-accent" />
)
