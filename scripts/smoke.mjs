// Usage: node scripts/smoke.mjs [EXECUTABLE]
// Runs the demo in a packaged app, by default the one in dist/, on any of the three systems.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { _electron, expect as baseExpect } from '@playwright/test'
import { fail, isRoot, root } from './lib/run.mjs'

const SYSTEM_VARIABLES = /^(PATH|PATHEXT|SYSTEMROOT|WINDIR|COMSPEC|TEMP|TMP|TMPDIR|DISPLAY|XAUTHORITY)$/i
const expect = baseExpect.configure({ timeout: 60_000 })

const arch = process.arch === 'x64' ? '' : `-${process.arch}`
const packaged = {
  linux: `linux${arch}-unpacked/muster-app`,
  darwin: `mac${arch}/Muster.app/Contents/MacOS/Muster`,
  win32: `win${arch}-unpacked/Muster.exe`,
}
const executablePath = process.argv[2] ?? join(root, 'dist', packaged[process.platform])
if (!existsSync(executablePath)) fail(`There is no ${executablePath}. Run "npm run package" first.`)

const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'muster-smoke-')))
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLES.test(name))),
  HOME: home,
  USERPROFILE: home,
  MUSTER_HOME: join(home, 'data'),
}

const asNode = { ...env, ELECTRON_RUN_AS_NODE: '1' }
const appFolder = resolve(
  dirname(executablePath),
  process.platform === 'darwin' ? '../Resources' : 'resources',
  'app',
)

function checkCommand() {
  const printed = execFileSync(executablePath, [join(appFolder, 'out/main/cli.js'), 'serve', '--stdio'], {
    env: asNode,
    input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { client: { name: 'smoke', version: '1' } } })}\n`,
    encoding: 'utf8',
    timeout: 60_000,
  })
  expect(JSON.parse(printed).result).toMatchObject({ protocol: 1, platform: process.platform })
}

/** Only some systems use it, and only later. */
function checkKoffi() {
  const script = 'require(process.argv[1]).sizeof("int")'
  execFileSync(executablePath, ['-e', script, join(appFolder, 'node_modules/koffi')], { env: asNode })
}

async function checkDemo() {
  // Playwright would turn the sandbox off for everyone.
  const app = await _electron.launch({ executablePath, chromiumSandbox: !isRoot, env })
  try {
    const page = await app.firstWindow()
    await page.getByRole('button', { name: 'Try a demo' }).click()
    const row = page.locator('[data-task]', { has: page.getByText('cart total') })
    await expect(row.locator('[data-state-word]')).toHaveText('Needs you')
    await row.click()
    // A key that comes before the pane is attached goes nowhere.
    await expect(async () => {
      await page.locator('[data-terminal] textarea').first().press('y')
      await expect(row.locator('[data-state-word]')).toHaveText('To review', { timeout: 5000 })
    }).toPass({ timeout: 60_000 })
    const edited = join(env.MUSTER_HOME, 'demo/worktrees/demo-shop/fix-the-cart-total/cart.js')
    expect(readFileSync(edited, 'utf8')).toContain('price * quantity')
  } finally {
    // Closing the window could leave the app in the tray, or ask about the agent that is still busy.
    const closed = app.waitForEvent('close')
    await app.evaluate(() => void setImmediate(() => process.emit('SIGTERM')))
    await closed
  }
}

try {
  checkCommand()
  checkKoffi()
  await checkDemo()
  console.log(`${executablePath} served a client and ran the demo.`)
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 10 })
}
