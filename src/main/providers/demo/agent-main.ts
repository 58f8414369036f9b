// The demo agent: plays a script in a terminal, and reports its state as real agents do.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createInterface, emitKeypressEvents } from 'node:readline'
import type { Key } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { styleText } from 'node:util'
import { takeConsole } from '../../processes/windows/console'
import { BACKLOG, OFF_SCRIPT, SCRIPTS } from './script'
import type { Step } from './script'

takeConsole()
const { stdin, stdout } = process
const dim = (text: string): string => styleText('dim', text)

/** Short lines, which also fit a cell of the grid. */
const wrapped = (text: string): string => text.replace(/(.{1,50})(?: |$)/g, '$1\n  ').trimEnd()

function report(state: string, message = ''): void {
  stdout.write(
    `\x1b]7501;state=${state}:app=muster-demo:msg=${Buffer.from(message).toString('base64')}\x1b\\`,
  )
}

function askForApproval(question: string, signal: AbortSignal): Promise<boolean> {
  console.log(
    `${styleText(['yellow', 'bold'], `? ${question}`)}\n${dim('  Enter or y approves, n denies')}\n`,
  )
  report('blocked:kind=permission', question)
  return new Promise((resolve) => {
    const onKey = (_: string, { name }: Key): void => {
      if (!signal.aborted && !['y', 'n', 'return'].includes(name ?? '')) return
      stdin.off('keypress', onKey)
      resolve(!signal.aborted && name !== 'n')
    }
    stdin.on('keypress', onKey)
  })
}

function writeAndShow(file: string, content: string): void {
  const before = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : []
  const after = content.trimEnd().split('\n')
  report('working', `Editing ${file}`)
  writeFileSync(file, content)
  console.log(`${styleText('green', '●')} ${styleText('bold', `Edited ${file}`)}`)
  for (const line of before) if (!after.includes(line)) console.log(styleText('red', `  - ${line}`))
  for (const line of after) if (!before.includes(line)) console.log(styleText('green', `  + ${line}`))
  console.log()
}

async function play(steps: Step[], signal: AbortSignal): Promise<void> {
  for (const step of steps) {
    if ('say' in step) console.log(`● ${wrapped(step.say)}\n`)
    if ('write' in step) writeAndShow(step.write, step.content)
    if ('ask' in step && !(await askForApproval(step.ask, signal))) throw new Error('Denied')
    if ('work' in step) {
      report('working', step.work)
      console.log(dim(`  ${step.work}… (Esc interrupts)\n`))
      await delay(step.seconds * 1000, undefined, { signal })
    }
  }
}

async function takeTurn(prompt: string): Promise<void> {
  const turn = new AbortController()
  const interrupt = (_: string, { name, ctrl }: Key): void => {
    if (name === 'escape' || (ctrl && name === 'c')) turn.abort()
  }
  stdin.setRawMode(true).on('keypress', interrupt).resume()
  try {
    const steps = Object.hasOwn(SCRIPTS, prompt)
      ? SCRIPTS[prompt]
      : BACKLOG.find((one) => one.prompt === prompt)?.steps
    await play(steps ?? OFF_SCRIPT, turn.signal)
    report('done')
  } catch {
    console.log(dim('  Stopped.\n'))
    report('idle')
  }
  stdin.off('keypress', interrupt)
}

function nextPrompt(): Promise<string> {
  const input = createInterface({ input: stdin, output: stdout })
  const quit = (): never => process.exit(0)
  input.once('close', quit)
  return new Promise((resolve) =>
    input.question(styleText('blue', '❯ '), (line) => {
      input.off('close', quit).close()
      resolve(line.trim())
    }),
  )
}

emitKeypressEvents(stdin)
console.log(`${styleText('bold', 'Demo agent')} ${dim('· a script in a scratch folder')}\n`)
const firstPrompt = process.env.MUSTER_DEMO_PROMPT || undefined
if (firstPrompt) console.log(`${styleText('blue', '❯')} ${firstPrompt}`)
else report('idle')
for (let prompt = firstPrompt ?? (await nextPrompt()); ; prompt = await nextPrompt()) {
  console.log()
  if (prompt) await takeTurn(prompt)
}
