import { useDeferredValue, useMemo } from 'react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import { mergeLines } from '@shared/merge-lines'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { Banner } from '@/ui/Banner'
import { isOvertaken, textOf } from '../buffers/buffer'
import type { FileBuffer } from '../buffers/buffer'

/** A longer file would be merged again too slowly at each key. */
const LONGEST_MERGED = 500_000

interface Props {
  buffer: FileBuffer
  task: Held<Task>
  /** Makes a choice in a way that Undo takes back. */
  choose: (choice: () => void) => void
  save: () => Promise<void>
}

const Legend = ({ theirs }: { theirs: string }): ReactElement => (
  <>
    <span className="text-bad">Red</span> lines are {theirs}, <span className="text-good">green</span> ones
    are yours.
  </>
)

/** Says what stands between a buffer and its file, and offers the ways on. */
export function Banners({ buffer, task, choose, save }: Props): ReactElement | null {
  const state = useStore(buffer.store)
  const { disk, edit, rival, readProblem, keepProblem } = state
  const isBehind = isOvertaken(state)
  const settled = useDeferredValue(isBehind && disk?.version ? state : undefined)
  const merged = useMemo(() => {
    const { edit: own, disk: other } = settled ?? {}
    if (!other || own?.original === undefined || own.text.length > LONGEST_MERGED) return undefined
    return mergeLines(own.original, other.text, own.text)
  }, [settled])

  const saveAs = (text?: string) => (): Promise<void> => {
    const chosen = text ?? textOf(buffer.state)
    choose(() => {
      // By way of the version on the disk, so that Undo brings that back.
      if (buffer.state.disk?.version) buffer.discard()
      buffer.prevail(chosen)
    })
    return save()
  }
  const discard = (): void => choose(() => buffer.discard())

  if (rival)
    return (
      <Banner
        look="waiting"
        actions={{
          'Keep mine': () => choose(() => buffer.settleRivalry('mine')),
          'Take theirs': () => choose(() => buffer.settleRivalry('theirs')),
        }}
      >
        Another window has other unsaved edits. <Legend theirs="its" />
      </Banner>
    )
  if (isBehind && disk?.absence) {
    const isDeleted = disk.absence.kind === 'not_found' && !task.missing
    return (
      <Banner
        look="waiting"
        actions={{ 'Save it again': isDeleted ? saveAs() : undefined, 'Discard mine': discard }}
      >
        {isDeleted
          ? 'This file was deleted while you were editing it.'
          : `${disk.absence.message} Your edits are kept.`}
      </Banner>
    )
  }
  if (isBehind)
    return (
      <Banner
        look="waiting"
        actions={{
          'Keep both': merged === undefined ? undefined : () => settled === buffer.state && saveAs(merged)(),
          'Save mine': saveAs(),
          'Take theirs': discard,
        }}
      >
        This file changed while you were editing it. <Legend theirs="on disk" />
      </Banner>
    )
  const problem = (edit && keepProblem) ?? (disk && readProblem)
  if (!problem || task.isStale) return null
  return (
    <Banner look="failed" actions={{ Retry: () => buffer.refresh() }}>
      {problem}
    </Banner>
  )
}
