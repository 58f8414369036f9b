// A small site for the preview's tests. It listens on loopback, on the port that it is given or on its task's first.
const { createServer } = require('node:http')

const page = (title, body) => `<!doctype html><meta charset="utf-8"><title>${title}</title>
<style>body { font: 16px sans-serif; margin: 32px } button { padding: 12px 20px; background: rgb(0, 128, 0); color: white; border: 0 }</style>
${body}`

const PAGES = {
  '/': page(
    'Shop',
    `<h1>Shop</h1><p><a href="/cart">Cart</a></p><input aria-label="Search">
    <section id="offer"><button class="buy" onclick="window.bought = true">Buy now</button></section>
    <div style="height: 3000px"></div>`,
  ),
  '/cart': page(
    'Cart',
    `<h1>Cart</h1><img src="/missing.png" alt="">
    <script>console.error('See @README.md \`\`\`\\u200b'); console.warn('Only a warning'); cart.total()</script>`,
  ),
}

const server = createServer(({ url }, response) => {
  const { pathname, searchParams } = new URL(url, 'http://localhost')
  if (pathname === '/hang') return
  if (pathname === '/go') response.writeHead(302, { location: searchParams.get('to') })
  else if (pathname === '/canonical')
    response.writeHead(302, { location: `http://localhost:${server.address().port}/canonical` })
  else if (pathname === '/file')
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' })
  else response.writeHead(PAGES[pathname] ? 200 : 404, { 'content-type': 'text/html' })
  response.end(PAGES[pathname] ?? 'Not found')
})
server.listen(Number(process.argv[2] ?? process.env.MUSTER_PORT), '127.0.0.1', () =>
  console.log(`Serving on ${server.address().port}`),
)
