import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { LARGE_PATH, LINK, RULES, SLOTS, linesIn, replacing, ruleLine, textFile, withSlot } from './files'
import type { File } from './files'
import { readFile } from './observer'
import type { Operation } from './operation'
import type { Run } from './run'
import { changing } from './state'
import type { Actor } from './state'

export const PLAIN_PATHS = ['a.txt', 'b.txt', 'src/c.txt', 'src/deep/d.txt', 'e.txt']
/** One for each of `RULES`, and then a second one in a folder. */
export const IGNORABLE_PATHS = ['.env', LARGE_PATH, 'data/rows.txt', 'src/run.log', 'data/more.txt']
export const EDITS = ['write', 'remove', 'chmod 600', 'chmod 755', 'link', 'crlf'] as const
export type Edit = (typeof EDITS)[number]

type Change = (file?: File) => File | undefined

export function changeOf(
  run: Run,
  writer: Actor | 'colleague',
  edit: Edit,
  path: string,
  slot: number,
): Change {
  const lines = Array.from({ length: SLOTS }, () => run.ledger.newLine(writer))
  const line = lines[slot] ?? ''
  const text = (file?: File) => (file && file.mode !== LINK ? file : textFile(path, lines))
  const changes: Record<Edit, Change> = {
    write: (file) => withSlot(text(file), slot, line),
    remove: () => undefined,
    'chmod 600': (file) => ({ ...text(file), mode: 0o600 }),
    'chmod 755': (file) => ({ ...text(file), mode: 0o755 }),
    link: () => ({ bytes: line, mode: LINK }),
    crlf: (file) =>
      withSlot({ ...text(file), bytes: text(file).bytes.replace(/\r?\n/g, '\r\n') }, slot, line),
  }
  return changes[edit]
}

function applyOnDisk(path: string, change: Change) {
  const before = readFile(path)
  const after = change(before)
  if (!after || after.mode === LINK || before?.mode === LINK) rmSync(path, { force: true })
  if (after) mkdirSync(dirname(path), { recursive: true })
  if (after?.mode === LINK) symlinkSync(after.bytes, path)
  else if (after) {
    writeFileSync(path, after.bytes)
    chmodSync(path, after.mode)
  }
  return { before, after }
}

function changeFile(
  run: Run,
  name: string,
  actor: Actor,
  path: string,
  detail: string,
  change: Change,
): Promise<void> {
  return run.act(name, actor, detail, () => Boolean(applyOnDisk(join(run.rig.rootOf(actor), path), change)))
}

export function editFile(run: Run, actor: Actor, edit: Edit, path: string, slot = 0): Promise<void> {
  return changeFile(run, edit, actor, path, `${path}:${slot}`, changeOf(run, actor, edit, path, slot))
}

export function setRule(run: Run, actor: Actor, slot: number, isOn: boolean): Promise<void> {
  const change: Change = (file) => file && withSlot(file, slot, ruleLine(slot, isOn))
  return changeFile(run, isOn ? 'ignore' : 'unignore', actor, '.gitignore', RULES[slot] ?? '', change)
}

/** A write in the middle of an operation, which must count as made either before or after it. */
export function writeMeanwhile(run: Run, actor: Actor, path: string, slot: number): Operation {
  const change = changeOf(run, actor, 'write', path, slot)
  return {
    name: 'write',
    actor,
    detail: `${path}:${slot}`,
    async send() {
      const { before, after } = applyOnDisk(join(run.rig.rootOf(actor), path), change)
      run.ledger.forget(linesIn(before?.bytes ?? ''))
      for (const text of linesIn(after?.bytes ?? '')) run.ledger.owe({ text, path, holder: actor })
    },
    predict(state) {
      const { files } = state[actor]
      return {
        results: [changing(state, actor, { files: replacing(files, [path], () => change(files[path])) })],
      }
    },
  }
}
