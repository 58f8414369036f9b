import { z } from 'zod'
import { readJson, replaceFile } from '../store/files'
import { treeRecordSchema } from './tree'
import type { TreeRecord } from './tree'

const ledgerSchema = z.object({ bootId: z.string(), trees: z.array(treeRecordSchema) })

/** The live trees on disk, for the case that engine and supervisor die together. */
export class Ledger {
  private saved = ''

  constructor(
    private readonly path: string,
    private readonly bootId: string,
  ) {}

  /** Ignores trees from before a reboot, whose pids and start times could now match unrelated processes. */
  read(): TreeRecord[] {
    const ledger = ledgerSchema.safeParse(readJson(this.path)).data
    return ledger?.bootId === this.bootId ? ledger.trees : []
  }

  write(trees: TreeRecord[]): void {
    const text = JSON.stringify({ bootId: this.bootId, trees })
    if (text !== this.saved) replaceFile(this.path, text)
    this.saved = text
  }
}
