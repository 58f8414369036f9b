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
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 24rem; margin: 22vh auto 0; padding: 0 1.5rem }
h1 { font-size: 1.35rem; font-weight: 600 }
#problem { color: light-dark(#b42318, #ff9c8f) }`

export const PAIRING_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pair with Muster</title>
<style>${STYLE}</style>
<main>
<h1>Pair this browser with Muster</h1>
<p id="problem" role="alert"></p>
<p>On your computer, choose <b>Pair a device</b> in Muster’s settings, or run <code>muster pair</code>. Then open that link here, or scan its code.</p>
</main>
<script>${SCRIPT}</script>
</html>`

const sourceOf = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`
export const PAIRING_POLICY = `default-src 'none'; script-src ${sourceOf(SCRIPT)}; style-src ${sourceOf(STYLE)}; connect-src 'self'`
