import { ChevronRight } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import { engineOf } from '@/engine/connection'
import { ChangeSize } from '@/ui/ChangeSize'
import { Revealed } from '@/ui/Revealed'
import { DiffView } from '@/ui/diff/DiffView'
import { useLoaded } from '@/ui/use-loaded'
import type { Landed } from './Revert'

type File = Result<'landings.changes'>['files'][number]

const ROW =
  'flex min-h-7.5 shrink-0 items-center gap-2 rounded-md border bg-panel px-3 py-1 text-left text-xs'
const WITHHELD = { binary: 'Binary file', large: 'Too large to show here', huge: 'Too large to show here' }

const Name = ({ file }: { file: File }): ReactElement => (
  <span className="mr-auto min-w-0 font-mono wrap-anywhere">
    <Revealed text={nameOf(file)} />
  </span>
)

const nameOf = ({ path, oldPath }: File): string => (oldPath ? `${oldPath} → ${path}` : path)

function Diff({ task, commit, file }: Landed & { file: File }): ReactElement {
  const { path, oldPath } = file
  const { value, error } = useLoaded(`${commit} ${path}`, () =>
    engineOf(task).call('landings.diff', { taskId: task.id, commit, path, oldPath }),
  )
  if (value?.patch && !value.withheld)
    return <DiffView path={nameOf(file)} patch={value.patch} linesAtFirst={300} />
  const instead = value && (value.withheld ? WITHHELD[value.withheld] : (value.note ?? 'No lines changed'))
  return (
    <p className={ROW}>
      <Name file={file} />
      <span className={error ? 'text-bad' : 'text-faint'}>{error ?? instead ?? 'Reading…'}</span>
    </p>
  )
}

/** Its diff is read only once it is open. */
export function LandedFile({
  isOpenAtFirst,
  ...props
}: Landed & { file: File; isOpenAtFirst: boolean }): ReactElement {
  const [isOpen, setOpen] = useState(isOpenAtFirst)
  if (isOpen) return <Diff {...props} />
  return (
    <button type="button" className={`${ROW} hover:border-line-strong`} onClick={() => setOpen(true)}>
      <ChevronRight className="-ml-1 text-faint" />
      <Name file={props.file} />
      <ChangeSize changes={{ ...props.file, files: 1 }} />
    </button>
  )
}
