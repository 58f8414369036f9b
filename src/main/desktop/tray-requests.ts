import type { MenuItemConstructorOptions as Item } from 'electron'
import type { AgentRequest, RequestOption } from '@shared/requests'
import { oneLine } from '@shared/text'

/** Short enough that no panel cuts it. */
const LINE_LENGTH = 60
const MOST_OPTIONS = 8

export interface RequestActions {
  answer: (id: string, option: string) => void
  showInbox: (id?: string) => void
}

/** A menu takes a single `&` for the mark of a mnemonic. */
export const asPlainLabel = (text: string): string => text.replaceAll('&', '&&')

const line = (text: string): string => asPlainLabel(oneLine(text, LINE_LENGTH))
const fitsLine = (text: string): boolean =>
  oneLine(text, LINE_LENGTH) === text && !/[\p{C}\p{Default_Ignorable_Code_Point}]/u.test(text)

/** Saying no is always safe. Anything else needs all that it agrees to in the menu. */
function isOffered(request: AgentRequest, { effect, label, text }: RequestOption): boolean {
  if (text === 'required') return false
  if (effect === 'deny') return true
  if (request.isCut || request.isMultiple || request.input || request.diffs?.length || !fitsLine(label))
    return false
  // Right-to-left letters can reorder a command without any hidden character.
  if (effect === 'allow') return /^[ -~]+$/.test(request.command ?? '') && fitsLine(request.command ?? '')
  return !request.command && !request.text && fitsLine(request.title)
}

export function requestItem(request: AgentRequest, asker: string, actions: RequestActions): Item {
  const { id, kind, title, command, options } = request
  const offered = options.filter((option) => isOffered(request, option)).slice(0, MOST_OPTIONS)
  return {
    id,
    label: asPlainLabel(`${kind === 'question' ? 'Question' : 'Approval'}: ${asker}`),
    submenu: [
      ...[title, command].flatMap((text) => (text ? { label: line(text), enabled: false } : [])),
      { type: 'separator' },
      ...offered.map((option) => ({ label: line(option.label), click: () => actions.answer(id, option.id) })),
      { label: 'Open in Muster…', click: () => actions.showInbox(id) },
    ],
  }
}
