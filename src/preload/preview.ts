export function exposePreview(): void {}
