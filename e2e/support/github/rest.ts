import { USER } from './programs'
import { findRepository } from './repository'
import type { Site } from './repository'

export interface Answer {
  status?: number
  headers?: Record<string, string>
  body: string | object
}

type Route = (site: Site, host: string, ...parts: string[]) => Answer | undefined

const ROUTES: [RegExp, Route][] = [
  [/^\/meta$/, () => ({ body: { installed_version: '3.18.0' } })],
  [
    /^\/repos\/([^/]+\/[^/]+)\/collaborators\/([^/]+)\/permission$/,
    (site, host, slug, login) => {
      const repository = findRepository(site, host, slug)
      if (repository?.mayWrite(USER)) return { body: { permission: repository.access.get(login) ?? 'read' } }
      return { status: 403, body: { message: 'Must have push access to view collaborator permission.' } }
    },
  ],
  [
    // GitHub keeps logs on another host.
    /^\/repos\/([^/]+\/[^/]+)\/actions\/jobs\/(\d+)\/logs$/,
    (_, host, slug, job) => ({
      status: 302,
      headers: { location: `https://logs.example.com/logs/${host}/${slug}/${job}` },
      body: '',
    }),
  ],
  [
    /^\/logs\/([^/]+)\/([^/]+\/[^/]+)\/(\d+)$/,
    (site, _, host, slug, job) => {
      const log = findRepository(site, host, slug)?.checks.find(({ id }) => id === Number(job))?.log
      return log ? { body: log.replace(/^/gm, '2020-01-01T00:00:00.0000000Z ') } : undefined
    },
  ],
]

export function answerRest(site: Site, host: string, path: string): Answer {
  for (const [pattern, route] of ROUTES) {
    const parts = pattern.exec(path)?.slice(1)
    const answer = parts && route(site, host, ...parts)
    if (answer) return answer
  }
  return { status: 404, body: { message: 'Not Found' } }
}
