/** What each heading is called after a link's `#`, as on GitHub: a repeated one is numbered. */
export function anchorsOf(headings: string[]): string[] {
  const seen = new Map<string, number>()
  return headings.map((heading) => {
    const anchor = heading
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-')
    const count = seen.get(anchor) ?? 0
    seen.set(anchor, count + 1)
    return count > 0 ? `${anchor}-${count}` : anchor
  })
}

export function scrollToHeading(document: HTMLElement | null, anchor: string): void {
  const headings = [...(document?.querySelectorAll('h1, h2, h3, h4, h5, h6') ?? [])]
  const wanted = anchor.toLowerCase()
  const index = anchorsOf(headings.map(({ textContent }) => textContent)).findIndex(
    (own) => own === wanted || encodeURIComponent(own).toLowerCase() === wanted,
  )
  if (index < 0) throw new Error(`This document has no heading for #${anchor}.`)
  headings[index]?.scrollIntoView()
}
