/** Reads `NAME=value` lines as people paste them from a shell or a .env file. */
export function parseVariables(text: string): Record<string, string> {
  const lines = text.split('\n').map((line) => line.trim())
  return Object.fromEntries(
    lines.flatMap((line, index) => {
      if (!line || line.startsWith('#')) return []
      const [, name, value = ''] = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(.*)$/.exec(line) ?? []
      if (!name) throw new Error(`Line ${index + 1} of the environment is not NAME=value.`)
      return [[name, value.replace(/^(["'])(.*)\1$/, '$2')]]
    }),
  )
}
