// A menu closes when it loses the keyboard, so what would take that by itself waits for the menu.
const OPEN_MENU = '[role=menu], [data-menu]'

let waiting: (() => unknown) | undefined
let askedUnder: Element | null = null

/** The user has run a command by its key. What that opens does not wait for the menu that is open now. */
export function noteAsked(): void {
  askedUnder = document.querySelector(OPEN_MENU)
}

/** For an effect, which returns the result so that it waits no longer than it applies. */
export function focusUnasked(focus: () => unknown): () => void {
  const menu = document.querySelector(OPEN_MENU)
  if (menu && menu !== askedUnder) waiting = focus
  else focus()
  return () => {
    if (waiting === focus) waiting = undefined
  }
}

/** Call as a menu closes. A click that has put the keyboard somewhere else has the last word. */
export function focusWhatWaited(): void {
  // The menu first hands the keyboard back to its button.
  if (waiting && document.activeElement === document.body) queueMicrotask(waiting)
  waiting = undefined
}
