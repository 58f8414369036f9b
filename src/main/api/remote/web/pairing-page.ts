import { hash } from 'node:crypto'
import { PAIRING_PATH, TOKEN_KEY } from '@shared/web'

// The code is in the fragment, which no server, proxy or link preview sees.
const SCRIPT = `
async function pair() {
  const code = location.hash.slice(1)
  if (!code) return
  history.replaceState(null, '', '${PAIRING_PATH}')
  const find = (pattern) => pattern.exec(navigator.userAgent)?.[0]
  const name = [find(/Firefox|Edg(?=\\/.*$)/) ?? find(/Chrome|Safari/), find(/iPhone|iPad|Android/) ?? find(/Mac|Windows|Linux/)]
  const body = JSON.stringify({ code, name: name.filter(Boolean).join(' on ').replace('Edg', 'Edge') })
  const answer = await fetch('${PAIRING_PATH}', { method: 'POST', body }).catch(() => undefined)
  if (!answer?.ok) return (document.getElementById('problem').textContent = (await answer?.text()) ?? 'Muster cannot be reached.')
  localStorage.setItem('${TOKEN_KEY}', (await answer.json()).token)
  location.replace('/')
}
addEventListener('hashchange', pair)
pair()`

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; background: light-dark(#fff, #111216) }
main { max-width: 24rem; margin: 20vh auto 0; padding: 0 1rem; color: light-dark(#4f5361, #b0b4c0) }
h1, b { font-weight: 600; color: light-dark(#1c1e26, #e8e9ee) }
h1 { font-size: 1.35rem; line-height: 1.25 }
code { font: 0.9em ui-monospace, monospace; white-space: nowrap }
#problem { color: light-dark(#b42318, #ff9c8f) }`

export const PAIRING_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pair with Muster</title>
<style>${STYLE}</style>
<main>
<svg viewBox="0 0 48 48" width="44" aria-hidden="true" fill="#fff"><rect width="48" height="48" rx="11" fill="#4f55d6"/><circle cx="16" cy="16" r="5.5"/><circle cx="16" cy="32" r="5.5"/><circle cx="32" cy="32" r="5.5"/><rect x="27" y="11" width="10" height="10" rx="2" fill="#ffc466" transform="rotate(45 32 16)"/></svg>
<h1>Pair this browser with Muster</h1>
<p id="problem" role="alert"></p>
<p>On your computer, choose <b>Pair a device</b> under Devices in Muster’s settings, or run <code>muster pair</code>. Then open that link here, or scan its code.</p>
</main>
<script>${SCRIPT}</script>
</html>`

const sourceOf = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`
export const PAIRING_POLICY = `default-src 'none'; script-src ${sourceOf(SCRIPT)}; style-src ${sourceOf(STYLE)}; connect-src 'self'`
