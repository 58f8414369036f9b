import { createHash, randomUUID } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import * as fs from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { WARILY } from './untrusted-file'

async function take(from: string, to: string, copy: string): Promise<void> {
  const file = await fs.open(from, WARILY)
  try {
    if (!(await file.stat()).isFile()) return
    await fs.writeFile(copy, file.createReadStream({ autoClose: false }))
    const hash = createHash('sha256')
    for await (const chunk of createReadStream(copy)) hash.update(chunk as Buffer)
    if (hash.digest('hex') !== basename(to)) return
    await fs.mkdir(dirname(to), { recursive: true })
    await fs.rename(copy, to)
  } finally {
    await Promise.all([file.close(), fs.rm(copy, { force: true })])
  }
}

/** A commit only names its Git LFS files, whose content is in the private repository. Each must fit its name. */
export async function takeLargeFiles(own: string, commonDir: string): Promise<void> {
  const incoming = join(commonDir, 'lfs', 'tmp')
  for await (const path of fs.glob('lfs/objects/??/??/*', { cwd: own })) {
    if (existsSync(join(commonDir, path))) continue
    await fs.mkdir(incoming, { recursive: true })
    await take(join(own, path), join(commonDir, path), join(incoming, `muster-${randomUUID()}`))
  }
}
