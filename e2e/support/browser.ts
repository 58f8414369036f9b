import { join } from 'node:path'
import { chromium } from '@playwright/test'
import which from 'which'
import { Window } from './app'
import { TestEngine } from './engine'
import { ROOT } from './world'
import type { World } from './world'

const SOFTWARE_GL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--ignore-gpu-blocklist']

/** Plays the preload script, with a port that leads to an engine on stdio. */
function standInForPreload() {
  const page = window
  page.desktop = {
    platform: 'linux',
    onCommand() {},
    onLink() {},
    onInbox() {},
    onWarning() {},
    requestPort() {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = ({ data }) =>
        page.toEngine(
          JSON.stringify(data, (_, value) =>
            value instanceof Uint8Array ? btoa(String.fromCharCode(...value)) : value,
          ),
        )
      const decode = (key: string, value: any) =>
        (key === 'data' || key === 'snapshot') && typeof value === 'string'
          ? Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0))
          : value
      page.fromEngine = (line: string) => port1.postMessage(JSON.parse(line, decode))
      window.postMessage('muster:port local', '*', [port2])
    },
  }
}

/** The built renderer in Chromium, which has the WebGL that the fallback Electron lacks. */
export async function openInChromium(world: World) {
  const engine = new TestEngine(world)
  const browser = await chromium.launch({
    executablePath: which.sync('chromium'),
    args: SOFTWARE_GL,
    env: { PATH: '/usr/bin:/bin', HOME: world.root },
  })
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } })
  await page.exposeFunction('toEngine', (line: string) => void engine.process.stdin.write(`${line}\n`))
  engine.client.receive = (message) =>
    void page.evaluate((line) => window.fromEngine(line), JSON.stringify(message)).catch(() => undefined)
  await page.addInitScript(standInForPreload)
  await page.route('**/*', (route) =>
    route.fulfill({ path: join(ROOT, 'out/renderer', new URL(route.request().url()).pathname) }),
  )
  return { browser, engine, window: new Window(page), open: () => page.goto('http://localhost/index.html') }
}
