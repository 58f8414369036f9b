/** The engine's end of a link to one client. */
export interface Transport {
  send(message: object): void
  /** Bytes that were sent and that the client has not taken yet. */
  backlog(): number
  /** Set where closing the link would stop the engine, so an overflow has to be waited out. */
  mustStayOpen?: boolean
  close(): void
}
