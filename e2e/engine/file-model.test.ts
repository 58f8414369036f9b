import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { mountSmallDisk, unmount } from '../support/disk'
import { commands } from '../support/file-model/commands'
import { play } from '../support/file-model/play'
import { Tally } from '../support/file-model/tally'

const STEPS = Number(process.env.MUSTER_MODEL_STEPS ?? 80)
const SHRINKING_MS = Number(process.env.MUSTER_MODEL_SHRINK_SECONDS ?? 120) * 1000
const SEED = fc.readConfigureGlobal().seed ?? 0
const FIRST_SEQUENCE = Number(process.env.MUSTER_MODEL_SEQUENCE ?? 0)
/** More than a run has sequences. With this one, the default seed comes upon all of `COMMON` early. */
const SEED_SPACING = 1009

/** An engine that refused everything would break no rule, so each of these has to succeed in any run. */
const COMMON = [
  'checkpoint',
  'discard a file',
  'undo',
  'rewind',
  'rewind onto a newer base',
  'land',
  'archive',
  'restore',
  'kill',
  'push a line',
  'update',
  'follow',
]
/** And each of these once in every 1,000 steps. */
const RARER = [
  'look',
  'turn',
  'discard a hunk',
  'undo after later edits',
  'commit',
  'land by squash',
  'land by merge',
  'land by rebase',
  'delete',
  'keep that archives',
  'remove and add the project',
  'two at once',
  'edit meanwhile',
  'git rebase',
  'git gc',
  'git pull',
  'fetch',
  'update main',
  'push main',
  'land and push',
  'land on a task',
  'undo an update',
  'squash',
  'follow a landing',
  'push meanwhile',
]

test(
  'no order of edits, operations and faults loses, leaks or reverts anyone’s files',
  { timeout: 600_000 + STEPS * 500 + SHRINKING_MS },
  async () => {
    const disk = mkdtempSync(join(tmpdir(), 'muster-disk-'))
    const canFillDisk = mountSmallDisk(disk)
    const tally = new Tally()
    let sequenceNumber = FIRST_SEQUENCE
    onTestFinished(() => {
      console.log(`Seed ${SEED}, sequence ${sequenceNumber}\n${String(tally)}`)
      if (canFillDisk) unmount(disk)
      rmSync(disk, { recursive: true, force: true })
    })

    const tooRare = () => [
      ...tally.doneLessThan(Math.ceil(STEPS / 500), COMMON),
      ...tally.doneLessThan(Math.floor(STEPS / 1000), [...RARER, ...(canFillDisk ? ['full disk'] : [])]),
    ]
    // A short run of another seed may need longer to come upon everything.
    const isEnough = () => tally.steps >= STEPS + (tooRare().length > 0 ? 500 : 0)

    let shrinksUntil = Infinity
    const budget = { isSpent: () => shrinksUntil === Infinity && isEnough() }
    const property = fc.asyncProperty(commands(canFillDisk), async (sequence) => {
      // From then on every smaller sequence passes unplayed, and the smallest so far is reported.
      if (Date.now() > shrinksUntil) return
      await play(sequence, disk, tally, budget).catch((error: unknown) => {
        shrinksUntil = Math.min(shrinksUntil, Date.now() + SHRINKING_MS)
        throw error
      })
    })
    for (; !isEnough(); sequenceNumber++)
      await fc.assert(property, { seed: SEED * SEED_SPACING + sequenceNumber, numRuns: 1, unbiased: true })

    expect(tooRare()).toEqual([])
  },
)
