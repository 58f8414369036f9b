import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** An update feed on loopback, with the files that electron-builder writes for an AppImage. */
export class UpdateFeed {
  url = ''
  private readonly files = new Map<string, string>()
  private readonly server = createServer((request, response) => {
    const name = new URL(request.url ?? '', this.url).pathname.slice(1)
    response.writeHead(this.files.has(name) ? 200 : 404).end(this.files.get(name))
  })

  static async start(): Promise<UpdateFeed> {
    const feed = new UpdateFeed()
    await once(feed.server.listen(0, '127.0.0.1'), 'listening')
    feed.url = `http://127.0.0.1:${(feed.server.address() as AddressInfo).port}/`
    return feed
  }

  /** `served` stands for a download that was damaged on its way. */
  publish(version: string, content: string, served = content): void {
    const file = { url: 'Muster.AppImage', sha512: createHash('sha512').update(content).digest('base64') }
    const channel = `latest-linux${process.arch === 'x64' ? '' : `-${process.arch}`}.yml`
    this.files.set(channel, JSON.stringify({ version, files: [file] })).set(file.url, served)
  }

  close(): void {
    this.server.close()
    this.server.closeAllConnections()
  }
}
