/** A dialog holds the keyboard itself only while nothing in it does. */
const NOWHERE = 'body, [role=dialog]'

/**
 * For a list or menu that has closed. It hands the keyboard back from a timer, which a busy window runs after the next
 * click or key, and the place that those chose has the last word. `to` takes the keyboard in place of the list's button.
 */
export function handBack(event: Event, to?: HTMLElement | null): void {
  const isTaken = document.activeElement?.matches(NOWHERE) === false
  if (isTaken || to) event.preventDefault()
  if (!isTaken) to?.focus()
}
