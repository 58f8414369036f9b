import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands'
import { bracketMatching, foldGutter, foldKeymap, indentOnInput, indentUnit } from '@codemirror/language'
import {
  findNext,
  findPrevious,
  highlightSelectionMatches,
  search,
  selectNextOccurrence,
} from '@codemirror/search'
import { EditorState } from '@codemirror/state'
import type { Extension } from '@codemirror/state'
import * as view from '@codemirror/view'
import type { CommandId } from '@shared/commands'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { runCommand } from '@/shell/commands/run'
import { toast } from '@/ui/overlays'
import { theme } from './theme'

const SAMPLED_LENGTH = 20_000
/** Muster's own commands have these too, but in an editor they mean what they do in any other. */
const KEPT_CHORDS = 'Meta+S Meta+P Meta+C Meta+V Meta+D Meta+G Meta+/ Meta+Up Meta+Down'

const command = (key: string, id: CommandId): view.KeyBinding => ({ key, run: () => (runCommand(id), true) })

/** The smallest step that the file's start uses. */
function indentationOf(text: string): string {
  const indents = text.slice(0, SAMPLED_LENGTH).match(/^(\t| {2,8})(?=\t*[^\s*])/gm) ?? ['  ']
  const spaces = indents.filter((indent) => indent !== '\t')
  return spaces.length * 2 < indents.length
    ? '\t'
    : ' '.repeat(Math.min(...spaces.map(({ length }) => length)))
}

const withinLimit = EditorState.changeFilter.of(({ newDoc }) => {
  if (newDoc.length <= LIMITS.editedBytes) return true
  toast(
    `That would make the file larger than ${formatBytes(LIMITS.editedBytes)}, the editor’s limit.`,
    'error',
  )
  return false
})

export const extensionsFor = (path: string, text: string): Extension => [
  // A lone CR is then a character like any other, and is saved as it was.
  EditorState.lineSeparator.of('\n'),
  view.EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
  EditorState.allowMultipleSelections.of(true),
  withinLimit,
  indentUnit.of(indentationOf(text)),
  view.EditorView.contentAttributes.of({ 'aria-label': path, 'data-keeps': KEPT_CHORDS, tabindex: '0' }),
  view.lineNumbers(),
  foldGutter(),
  view.highlightActiveLine(),
  view.highlightActiveLineGutter(),
  view.highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
  view.drawSelection({ cursorBlinkRate: 0 }),
  view.dropCursor(),
  view.rectangularSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  // Matches are marked only while its panel is open. The one that is seen is `FindBar`.
  search({
    createPanel: () => ({ dom: document.createElement('div') }),
    scrollToMatch: (range) => view.EditorView.scrollIntoView(range, { y: 'nearest', yMargin: 96 }),
  }),
  view.keymap.of([
    command('Mod-s', 'file.save'),
    command('Mod-f', 'terminal.find'),
    command('Mod-p', 'file.open'),
    command('Ctrl-g', 'file.line'),
    command('Mod-Enter', 'file.send'),
    { key: 'F3', mac: 'Mod-g', run: findNext, shift: findPrevious, preventDefault: true },
    { key: 'Mod-d', run: selectNextOccurrence, preventDefault: true },
    ...defaultKeymap,
    ...historyKeymap,
    ...foldKeymap,
    indentWithTab,
  ]),
  theme,
]
