import { isolateHistory } from '@codemirror/commands'
import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { diff, getChunks, unifiedMergeView } from '@codemirror/merge'
import { Compartment, EditorState, Transaction } from '@codemirror/state'
import type { StateEffect } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { createStore } from 'zustand'
import type { StoreApi } from 'zustand'
import { isOvertaken, textOf } from '../buffers/buffer'
import type { BufferState, FileBuffer } from '../buffers/buffer'
import type { Spot } from '../open'
import { nameOf } from '../paths'
import { extensionsFor } from './extensions'
import { queryFor } from './query'

const DIFFING = { scanLimit: 2000, timeout: 100 }

const [language, wrapping, comparing] = [new Compartment(), new Compartment(), new Compartment()]

/** A tab that comes back has its undo history, selection and place. */
const putAside = new WeakMap<FileBuffer, { state: EditorState; scrollTo: StateEffect<unknown> }>()

/** The text that is in the way of a save. */
export const otherTextOf = (state: BufferState): string | undefined =>
  state.rival?.text ?? (isOvertaken(state) && state.disk?.version ? state.disk.text : undefined)

function chunkButton(type: 'accept' | 'reject', action: (event: MouseEvent) => void): HTMLElement {
  if (type === 'accept') return document.createElement('span')
  const button = Object.assign(document.createElement('button'), {
    type: 'button',
    textContent: 'Use theirs',
  })
  button.addEventListener('click', action)
  return button
}

/** One CodeMirror on screen, which shows its buffer's text and hands it what is typed. */
export class FileEditor {
  readonly view: EditorView
  /** For the parts of the page that show something of it. */
  readonly store: StoreApi<EditorState>
  private text: string
  private compared: string | undefined
  private isUsersDoing = false
  private readonly stopFollowing: () => void

  constructor(
    parent: HTMLElement,
    private readonly buffer: FileBuffer,
    path: string,
  ) {
    const doc = textOf(buffer.state)
    const extensions = [extensionsFor(path, doc), language.of([]), wrapping.of([]), comparing.of([])]
    const { state = EditorState.create({ doc, extensions }), scrollTo } = putAside.get(buffer) ?? {}
    this.text = state.doc.toString()
    this.store = createStore(() => state)
    this.view = new EditorView({ parent, state, scrollTo, dispatchTransactions: (all) => this.apply(all) })
    this.stopFollowing = buffer.store.subscribe(() => this.follow())
    this.follow()
    void this.highlight(path)
  }

  goTo({ line, column = 1, match }: Spot): void {
    const { doc } = this.view.state
    const { from, length } = doc.line(Math.max(1, Math.min(line, doc.lines)))
    const query = match && queryFor(match)
    const found = query?.valid ? query.getCursor(this.view.state, from, from + length).next() : undefined
    const at = from + Math.max(0, Math.min(column - 1, length))
    const { from: anchor, to: head } = found && !found.done ? found.value : { from: at, to: at }
    this.view.dispatch({
      selection: { anchor, head },
      effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
    })
  }

  wrap(wraps: boolean): void {
    this.view.dispatch({ effects: wrapping.reconfigure(wraps ? EditorView.lineWrapping : []) })
  }

  /** What this does to the buffer can be undone, as a change on the disk cannot. */
  undoably(change: () => void): void {
    this.isUsersDoing = true
    try {
      change()
    } finally {
      this.isUsersDoing = false
    }
  }

  showFirstDifference(): void {
    const [first] = getChunks(this.view.state)?.chunks ?? []
    if (!first) return
    const at = Math.min(first.fromB, this.view.state.doc.length)
    this.view.dispatch({ effects: EditorView.scrollIntoView(at, { y: 'center' }) })
  }

  dispose(): void {
    this.stopFollowing()
    const { state } = this.view.state.update({ effects: comparing.reconfigure([]) })
    putAside.set(this.buffer, { state, scrollTo: this.view.scrollSnapshot() })
    this.view.destroy()
  }

  private apply(transactions: readonly Transaction[]): void {
    this.view.update(transactions)
    this.store.setState(this.view.state, true)
    if (!transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote))) return
    this.text = this.view.state.doc.toString()
    this.buffer.type(this.text)
  }

  private follow(): void {
    const [text, other] = [textOf(this.buffer.state), otherTextOf(this.buffer.state)]
    if (other !== this.compared) this.view.dispatch({ effects: comparing.reconfigure([]) })
    if (text !== this.text) {
      // Only what differs is replaced, so that the cursor and the view stay where they are.
      const changes = diff(this.text, text, DIFFING).map(({ fromA, toA, fromB, toB }) => ({
        from: fromA,
        to: toA,
        insert: text.slice(fromB, toB),
      }))
      this.text = text
      const history = this.isUsersDoing ? isolateHistory.of('full') : Transaction.addToHistory.of(false)
      this.view.dispatch({ changes, annotations: [Transaction.remote.of(true), history], filter: false })
    }
    if (other === this.compared) return
    this.compared = other
    if (other === undefined) return
    const original = this.view.state.toText(other)
    const comparison = unifiedMergeView({ original, mergeControls: chunkButton, diffConfig: DIFFING })
    this.view.dispatch({ effects: comparing.reconfigure(comparison) })
  }

  /** A grammar that cannot be loaded leaves plain text. */
  private async highlight(path: string): Promise<void> {
    const description = LanguageDescription.matchFilename(languages, nameOf(path))
    const support = await description?.load().catch(() => undefined)
    if (support && this.view.dom.isConnected) this.view.dispatch({ effects: language.reconfigure(support) })
  }
}
