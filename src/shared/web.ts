/** Where a paired browser keeps its token. Unlike a cookie, no other port of the same host can read it. */
export const TOKEN_KEY = 'muster-token'
export const SOCKET_PATH = '/engine'
/** A browser can send no header of its own with a WebSocket, so the token follows this in the list of protocols. */
export const SOCKET_PROTOCOL = 'muster'
export const PAIRING_PATH = '/pair'
