import { portOf, siteOf } from './address'

/** What a forward makes of a port that is closed on its host. */
const CUT_OFF = /^ERR_(EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED|ABORTED)|SOCKET_NOT_CONNECTED)$/

const CAUSES: [RegExp, string][] = [
  [/^crashed$/, 'Its process has crashed, or ran out of memory.'],
  [/^circles$/, 'It keeps redirecting to localhost. Through a forward, it has to accept the name 127.0.0.1.'],
  [/^ERR_CERT_/, 'Its certificate is not trusted. Use http, or a certificate that this machine trusts.'],
  [/^ERR_SSL_/, 'No secure connection could be made. The server may speak plain http.'],
  [/^ERR_NAME_/, 'That name could not be found.'],
  [/^ERR_INTERNET_DISCONNECTED$/, 'This machine is offline.'],
  [/^ERR_UNSAFE_PORT$/, 'Browsers refuse that port. Serve it on another.'],
  [/^ERR_TOO_MANY_REDIRECTS$/, 'It redirects in a circle.'],
  [/TIMED_OUT$/, 'It did not answer in time.'],
  [/^ERR_CONNECTION_REFUSED$/, 'It refused the connection. The server may listen on another address only.'],
  [/^ERR_INVALID_(HTTP_)?RESPONSE$/, 'What listens there is not a web server.'],
  [CUT_OFF, 'It closed the connection without an answer. It may want https, or not be a web server.'],
]

/** `isListening` says whether a process of the task has the address's port. */
export function describeFailure(
  failure: string,
  url: string,
  { isListening, isForwarded }: { isListening: boolean; isForwarded: boolean },
): { title: string; text?: string } {
  const port = portOf(url)
  const isClosed = failure === 'ERR_CONNECTION_REFUSED' || (isForwarded && CUT_OFF.test(failure))
  if (port !== undefined && isClosed && !isListening) return { title: `Nothing is listening on port ${port}` }
  const [, text = `The browser says ${failure}.`] = CAUSES.find(([name]) => name.test(failure)) ?? []
  return { title: `${siteOf(url)} could not be shown`, text }
}
