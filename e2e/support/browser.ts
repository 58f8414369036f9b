import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import type { AddressInfo, Socket } from 'node:net'
import { chromium } from '@playwright/test'
import type { BrowserContextOptions } from '@playwright/test'
import which from 'which'
import { Window, test as base } from './app'

const SOFTWARE_GL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--ignore-gpu-blocklist']
/** It leads to loopback, but a page from it is no secure context. */
const TUNNEL_NAME = 'tunnel.test'

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }

/** What a phone reaches Muster's port through. It can drop its connections, or leave them open and silent. */
export async function startTunnel(port: () => number) {
  const pairs = new Set<[Socket, Socket]>()
  const server = createServer((outer) => {
    const inner = connect(port(), '127.0.0.1')
    pairs.add([outer, inner])
    for (const socket of [outer, inner]) socket.on('error', () => undefined).unref()
    outer.pipe(inner).pipe(outer)
  }).unref()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://${TUNNEL_NAME}:${(server.address() as AddressInfo).port}`,
    drop: () => pairs.forEach((pair) => pair.forEach((socket) => socket.destroy())),
    silence: () => pairs.forEach((pair) => pair.forEach((socket) => socket.unpipe())),
  }
}

/** Adds real Chromium, which also has the WebGL that the fallback Electron lacks. */
export const test = base.extend<{
  openBrowser: (options: BrowserContextOptions, hasWebgl?: boolean) => Promise<Window>
}>({
  async openBrowser({ world }, provide, info) {
    const windows: Window[] = []
    await provide(async (options, hasWebgl) => {
      const browser = await chromium.launch({
        executablePath: which.sync('chromium'),
        args: [`--host-resolver-rules=MAP ${TUNNEL_NAME} 127.0.0.1`, ...(hasWebgl ? SOFTWARE_GL : [])],
        env: { PATH: '/usr/bin:/bin', HOME: world.root },
      })
      const window = new Window(await (await browser.newContext(options)).newPage())
      windows.push(window)
      return window
    })
    for (const { page } of windows) {
      if (info.status !== 'passed') await page.screenshot({ path: info.outputPath('browser.png') })
      await page.context().browser()?.close()
    }
    base.expect(windows.flatMap(({ errors }) => errors)).toEqual([])
  },
})
