import { capitalised } from '@shared/text'
import type { Choice } from '@/ui/ChoiceList'

const NOTES = new Map([
  ['sandboxed', 'never asks, and is kept to its task'],
  ['ask', 'asks before it acts'],
  ['edit', 'edits without asking'],
  ['plan', 'plans first, for you to approve'],
  ['bypass', 'never asks'],
  ['auto', 'a model judges each action'],
  ['dontAsk', 'denies what it would ask'],
])

export const permissionChoice = ({ id, name = id }: { id: string; name?: string }): Choice => ({
  value: id,
  label: capitalised(name),
  note: NOTES.get(id),
})
