import { resolve } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { notices } from './scripts/lib/notices.mjs'

const alias = { '@shared': resolve('src/shared'), '@': resolve('src/renderer') }
const withNotices = notices(resolve('.'), resolve('out/THIRD-PARTY-NOTICES.txt'))

/** Hot reloading needs an inline script and a socket, which the shipped policy forbids. */
const hotReloadPolicy: Plugin = {
  name: 'hot-reload-policy',
  apply: 'serve',
  transformIndexHtml: (html) =>
    html.replace(
      "script-src 'self'",
      "script-src 'self' 'unsafe-inline'; connect-src 'self' ws://localhost:*",
    ),
}

export default defineConfig({
  main: {
    resolve: { alias },
    plugins: [withNotices],
    build: {
      // The muster command starts on the user's own Node.
      target: 'node20',
      rolldownOptions: {
        // pi calls the default export of its extension.
        preserveEntrySignatures: 'exports-only',
        input: {
          index: 'src/main/index.ts',
          cli: 'src/main/cli/main.ts',
          'mirror-worker': 'src/main/terminals/mirror-worker.ts',
          'transcript-worker': 'src/main/transcripts/worker.ts',
          supervisor: 'src/main/processes/supervisor-main.ts',
          'demo-agent': 'src/main/providers/demo/agent-main.ts',
          'pi-extension': 'src/main/providers/pi/extension.ts',
          sandbox: 'src/main/tasks/sandbox/runner-main.ts',
          hook: 'src/main/sessions/hook-main.ts',
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    plugins: [withNotices],
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    resolve: { alias },
    plugins: [react(), tailwindcss(), hotReloadPolicy, withNotices],
    build: {
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: ['src/renderer/index.html', 'src/renderer/quick-launch.html'] },
    },
  },
})
