/** Importing `node:http` would also load the WebSocket client, which adds 50 ms to each start and each hook. */
export const { STATUS_CODES, createServer, get, request } = process.getBuiltinModule('node:http')
