const LF = 0x0a

/** Splits a byte stream on LF alone; `readline` would also split JSON at U+2028. */
export class LineSplitter {
  private parts: Uint8Array[] = []
  private length = 0

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
    /** Called as soon as a line passes the limit. The rest of that line is skipped. */
    private readonly onTooLong: () => void = () => undefined,
  ) {}

  push(chunk: Uint8Array): void {
    let start = 0
    for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF, start)) {
      this.append(chunk.subarray(start, end))
      start = end + 1
      this.endLine()
    }
    this.append(chunk.subarray(start))
  }

  /** Also delivers a last line that has no line feed. */
  endLine(): void {
    const line = Buffer.concat(this.parts).toString().trim()
    this.parts = []
    this.length = 0
    if (line) this.onLine(line)
  }

  private append(part: Uint8Array): void {
    if (this.length > this.maxBytes || part.length === 0) return
    this.length += part.length
    this.parts.push(part)
    if (this.length <= this.maxBytes) return
    this.parts = []
    this.onTooLong()
  }
}
