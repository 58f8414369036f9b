// On Windows, PowerShell runs the commands of a `muster.json`, and cmd.exe those of the stand-in agents.
import { isWindows } from './world'

/** For a `muster.json`: waits for the file `~/go`. */
export const GATE = isWindows
  ? 'while (-not (Test-Path ~/go)) { Start-Sleep -Milliseconds 50 }'
  : 'until [ -e ~/go ]; do sleep 0.05; done'

/** For a `muster.json`: fails unless these files are there. */
export const allExist = (...names: string[]) =>
  isWindows ? `Get-Item ${names.join(', ')}` : `test ${names.map((name) => `-f ${name}`).join(' -a ')}`

/** For a `muster.json`: adds a line with the folder's files to `~/checked`. */
export const NOTE_FILES = isWindows
  ? `node -e "fs.appendFileSync(os.homedir() + '/checked', fs.globSync('*').sort().join(' ') + '\\n')"`
  : 'ls | xargs >> ~/checked'

/** For an agent: makes a file of one line. */
export const writeLine = (name: string, word: string) =>
  isWindows ? `node -e "fs.writeFileSync('${name}', '${word}\\n')"` : `echo ${word} > ${name}`

/** A program that runs until it is stopped, and how to find its process. */
export const IDLER = isWindows
  ? { command: ['node', '-e', 'setInterval(Object,7001)'], pattern: /^\S*node\S* -e "?setInterval/i }
  : { command: ['sleep', '7001'], pattern: /^(\S*\/)?sleep 7001$/ }
