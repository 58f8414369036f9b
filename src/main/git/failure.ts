// What a failed git says: a sentence with the next step, and beside it all that was printed.
import { stripVTControlCharacters } from 'node:util'
import { MusterError } from '@shared/errors'
import type { ErrorKind, FailureCause } from '@shared/errors'
import { KiB } from '@shared/limits'
import { oneLine, quotePosix } from '@shared/text'

const KEPT_START = 8 * KiB
const KEPT_END = 24 * KiB
const REASON_LENGTH = 600
/** Beyond this, only git's own verdicts go into the sentence. */
const FEW_LINES = 3
const VERDICT = /^(fatal|error): /

export const LOCKED = /\.lock'?: File exists|could not lock config file|cannot lock references/

/** Another git is adding a worktree, whose record has no commit yet. A fetch, for one, reads all of them. */
export const HALF_MADE_WORKTREE =
  /^fatal: (bad object worktrees\/[^/]+\/HEAD|failed to read .*worktrees\/[^/]+\/commondir)/m

/** Git exits with 1 or 128 for these too, as it does to say "no". */
export const MACHINE_FAILED =
  /No space left|Out of diskspace|quota exceeded|Input\/output error|Out of memory|Cannot allocate memory|Too many open files|unable to write (?:file|new.index)/i

const NEXT_STEPS: [FailureCause, RegExp, (named: string) => string][] = [
  [
    'identity',
    /Please tell me who you are|empty ident name/,
    () => 'Set your name and address with "git config --global user.name" and "user.email".',
  ],
  [
    'signing',
    /failed to sign the data|user\.signingkey|Couldn't (?:load public key|sign message|find key in agent|get agent socket)|Load key "|No private key found|ssh-keygen -Y sign|cannot run \S*(?:gpg|ssh-keygen)/,
    () =>
      'The commit could not be signed. Check user.signingKey, and unlock the key in its agent, since git has no terminal here to ask for a passphrase.',
  ],
  [
    'ownership',
    /dubious ownership in repository at '(.*)'/,
    (path) => `If you trust its owner, run: git config --global --add safe.directory ${quotePosix(path)}`,
  ],
  [
    'bare',
    /cannot use bare repository/,
    () => 'Your safe.bareRepository setting forbids it. Add one of its worktrees as the project instead.',
  ],
  ['filter', /^git-crypt: .*key/m, () => 'Run "git-crypt unlock" in that checkout.'],
  [
    'filter',
    /git-lfs.*not found/,
    () => 'This repository keeps files in Git LFS. Install git-lfs, then run "git lfs install".',
  ],
  [
    'filter',
    /(?:smudge|clean) filter '?([^\s']+)'? failed/,
    (name) =>
      `Install the program that the "${name}" filter runs, or mend filter.${name} in your git configuration.`,
  ],
  [
    'offline',
    /from promisor remote/,
    () => 'This partial clone lacks some files. Try again when its remote can be reached.',
  ],
  ['lock', /'([^'\n]*\.lock)': File exists/, (path) => `If no other git is at work, delete ${path}.`],
  [
    'lock',
    /could not lock config file .*File exists|cannot lock references/,
    () => 'If no other git is at work, delete the .lock file that one has left in the git folder.',
  ],
]

export class GitFailure extends MusterError {
  exitCode?: number
}

/** As plain text. Of a flood it keeps the start and the end, where the cause and the verdict usually are. */
export function wholeOutput(printed: string): string {
  const skipped = printed.length - KEPT_START - KEPT_END
  const kept =
    skipped > 0
      ? `${printed.slice(0, KEPT_START)}\n[${skipped.toLocaleString('en')} characters left out]\n${printed.slice(-KEPT_END)}`
      : printed
  return stripVTControlCharacters(kept)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .replace(/^\n+/, '')
    .trimEnd()
}

export function reasonIn(printed: string): string {
  const lines = wholeOutput(printed)
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('hint:'))
  const verdicts = lines.filter((line) => VERDICT.test(line))
  const telling = lines.length > FEW_LINES && verdicts.length > 0 ? verdicts : lines.slice(-FEW_LINES)
  return oneLine(telling.map((line) => line.replace(VERDICT, '')).join(' '), REASON_LENGTH)
}

/** `lead` begins the sentence, as in "git commit failed". */
export function gitFailure(lead: string, printed: string): GitFailure {
  const output = wholeOutput(printed)
  const kind: ErrorKind = LOCKED.test(output) ? 'conflict' : 'failed'
  const [cause, sign, nextStep] = NEXT_STEPS.find(([, pattern]) => pattern.test(output)) ?? []
  const said = output ? `${lead}: ${reasonIn(output)}` : `${lead}.`
  const next = nextStep?.(sign?.exec(output)?.[1] ?? '')
  const message = next ? `${said.replace(/[.:]?$/, '.')} ${next}` : said
  return new GitFailure(kind, message, { cause, output: output || undefined })
}

/** A hook's words are its own, so none of them is taken for git's. */
export function hookRefusal(output: string | undefined): MusterError {
  const isShort = output && output.split('\n').length <= FEW_LINES
  const said = isShort ? `: ${reasonIn(output)}` : ''
  const message = `A hook refused the commit${said.replace(/[.:]$/, '')}. Fix what it reports, and try again.`
  return new MusterError('failed', message, { cause: 'hook', output })
}
