/** What carries one connection to the engine: a port in the app, a WebSocket in a browser. */
export interface Wire {
  send(message: object): void
  close(): void
}

export interface WireEvents {
  receive: (message: unknown) => void
  closed: () => void
}
