import type { Git } from './git'

/** The texts of files that are named as `tree:path`, in one call. Whatever is missing or not a file is empty. */
export async function readBlobs(git: Git, cwd: string, names: string[]): Promise<Map<string, string>> {
  const texts = new Map(names.map((name) => [name, '']))
  if (texts.size === 0) return texts
  const input = [...texts.keys()].map((name) => `${name}\0`).join('')
  const { bytes } = await git(cwd, ['cat-file', '--batch', '-z'], { input })
  let at = 0
  for (const name of texts.keys()) {
    // The name is repeated as it is, and may hold a line feed.
    const missing = Buffer.from(`${name} missing\n`)
    const isMissing = missing.equals(bytes.subarray(at, at + missing.length))
    const start = isMissing ? at + missing.length : bytes.indexOf('\n', at) + 1
    const [, type, size] = isMissing ? [] : bytes.toString('latin1', at, start - 1).split(' ')
    if (type === 'blob') texts.set(name, bytes.toString('utf8', start, start + Number(size)))
    at = size === undefined ? start : start + Number(size) + 1
  }
  return texts
}
