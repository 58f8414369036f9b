# Runs on a host, in ~/.muster-engine, with a fresh engine in new/. What was there works until the last step.
set -eu
base=$PWD
trap 'rm -rf "$base/new"' EXIT

fail() {
  echo "$1" >&2
  exit 1
}
has() { command -v "$1" >/dev/null; }
fits() { "$1" -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)' >/dev/null 2>&1; }
fetch() { if has curl; then curl -fsSL "$1"; else wget -qO- "$1"; fi; }
digest() { if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

download_node() {
  site=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v24.x
  target=$(uname -s | tr 'A-Z' 'a-z')-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  entry=$(fetch "$site/SHASUMS256.txt" | grep -- "-$target\.tar\.gz\$") ||
    fail "It has no Node 24 or later, and none could be downloaded from $site."
  fetch "$site/${entry##* }" >new/node.tgz
  [ "$(digest <new/node.tgz)" = "${entry%% *}" ] || fail "The download of Node does not match its checksum."
  rm -rf node
  mkdir node
  tar -xzf new/node.tgz -C node --strip-components 1
  rm new/node.tgz
}

has git || fail 'It has no git.'
node=$(command -v node || true)
fits "$node" || node=$("${SHELL:-sh}" -lc 'command -v node' </dev/null 2>/dev/null | tail -n 1)
fits "$node" || node=$base/node/bin/node
fits "$node" || download_node
fits "$node" || fail 'The official build of Node 24 does not run there. Install Node 24 or later yourself.'

# The native modules that came along are those of the sender's system.
loads() (cd new && "$node" --input-type=commonjs -e 'require("@parcel/watcher"); require("node-pty"); process.platform === "darwin" && require("koffi")')
if ! loads 2>/dev/null; then
  (cd new && rm -rf node_modules && PATH="${node%/*}:$PATH" npm install --ignore-scripts --no-audit --no-fund >&2)
  loads
fi
chmod +x new/node_modules/node-pty/prebuilds/*/spawn-helper 2>/dev/null || true

ln -s "$node" new/node
cat >new/muster <<'END'
#!/bin/sh
exec "$HOME/.muster-engine/current/node" "$HOME/.muster-engine/current/out/main/cli.js" "$@"
END
chmod +x new/muster
rm -rf current
mv new current
ln -sf current/muster muster
