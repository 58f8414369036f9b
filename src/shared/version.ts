export function findVersion(output: string): string | undefined {
  return /\d+\.\d+\.\d+(?:-[\w.]+)?/.exec(output)?.[0]
}

export function isAtLeast(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, 'en', { numeric: true }) >= 0
}
