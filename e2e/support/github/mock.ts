import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import type { World } from '../world'
import { installPrograms, signIn } from './programs'
import { MockRepository } from './repository'
import { answerRest } from './rest'
import type { Answer } from './rest'

/**
 * GitHub, for the real `gh` and git: the API of every host on one socket, over bare repositories in the world.
 * To teach it more, put the fact on `MockRepository` or `MockPull`, and show it in `nodes.ts` or `rest.ts`.
 */
export class MockGitHub {
  readonly repositories: MockRepository[] = []
  /** Each as its host, path and body. */
  readonly requests: string[] = []
  /** While it is set, the requests that match get this status. */
  outage?: { status: number; message?: string; matching?: RegExp }
  /** Called before each request is answered. */
  onRequest?: (summary: string) => unknown
  private readonly server = createServer((request, response) => void this.serve(request, response))

  private constructor(readonly world: World) {}

  static async start(world: World): Promise<MockGitHub> {
    const github = new MockGitHub(world)
    const socket = world.path('github.sock')
    installPrograms(world, socket)
    github.signIn('github.com')
    await once(github.server.listen(socket), 'listening')
    return github
  }

  /** To exactly these hosts. */
  signIn(...hosts: string[]): void {
    signIn(this.world, hosts)
  }

  /** Puts a local repository on GitHub, and makes that its remote. */
  publish(
    local: string,
    slug = 'example/api',
    { host = 'github.com', remote = 'origin' } = {},
  ): MockRepository {
    const repository = new MockRepository(this, host, slug, local)
    repository.addAsRemote(local, remote)
    return repository
  }

  /** Runs `gh` as the user would. */
  async gh(cwd: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)('gh', args, { cwd, env: this.world.env })).stdout
  }

  close(): void {
    this.server.close().closeAllConnections()
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // gh may have been ended halfway through its request.
    const {
      status = 200,
      headers,
      body,
    } = await this.answer(request).catch((error: unknown): Answer => ({
      status: 500,
      body: { message: String(error) },
    }))
    const isText = typeof body === 'string'
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers })
    response.end(isText ? body : JSON.stringify(body))
  }

  private async answer(request: IncomingMessage): Promise<Answer> {
    const host = (request.headers.host ?? '').replace(/^api\./, '')
    const path = (request.url ?? '').replace(/^\/api(\/v3)?/, '')
    const body = await text(request)
    const summary = `${host} ${path} ${body}`
    this.requests.push(summary)
    this.onRequest?.(summary)
    const { status, message = 'Server Error', matching = /^/ } = this.outage ?? {}
    if (status && matching.test(summary)) return { status, body: { message } }
    if (path !== '/graphql') return answerRest(this, host, path)
    // Every test file loads the fixtures, and few need GraphQL.
    const { answerGraphQL } = await import('./graphql')
    return { body: await answerGraphQL(this, host, JSON.parse(body)) }
  }
}

/** A test fixture, for vitest and Playwright alike. */
export async function provideGitHub(
  { world }: { world: World },
  provide: (github: MockGitHub) => Promise<void>,
) {
  const github = await MockGitHub.start(world)
  await provide(github)
  github.close()
}
