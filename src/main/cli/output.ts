// Titles, reasons, requests and diffs are others' text. What is printed through here cannot drive a terminal.
import { EXIT } from './exit'

export interface Output {
  json?: boolean
}

/** Controls other than tab and line feed, and the marks that reorder a line. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/** Spelt out rather than dropped, so that nothing hides in a command that is up for approval. The spelling is JSON's. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)

export const hasStyles = (): boolean => process.stdout.isTTY && !process.env.NO_COLOR

export const indented = (text: string): string => text.replace(/^/gm, '  ')

/** A sentence, and under it what a program printed. */
export const withOutput = (text: string, output: string | undefined): string =>
  output?.trim() ? `${text}\n${indented(output.trimEnd())}` : text

export const asSentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`)

export function printJson(data: object): void {
  process.stdout.write(`${printable(JSON.stringify(data))}\n`)
}

export function print({ json }: Output, data: object, text: string): void {
  if (json) printJson(data)
  else process.stdout.write(`${printable(text)}\n`)
}

export function warn(text: string): void {
  console.error(`muster: ${printable(text)}`)
}

/** For a command that fails and still has a result to print. */
export function failWith(kind: keyof typeof EXIT, text: string): void {
  process.exitCode = EXIT[kind]
  warn(text)
}
