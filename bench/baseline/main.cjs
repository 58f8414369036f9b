// The plainest way to show terminals in Electron: node-pty and one xterm for each, wired directly.
const { BrowserWindow, Menu, app, ipcMain } = require('electron')
const { spawn } = require('node-pty')

const ptys = []
ipcMain.on('open', ({ sender }, id, command, size) => {
  ptys[id] = spawn(command[0], command.slice(1), { name: 'xterm-256color', cwd: process.env.HOME, ...size })
  ptys[id].onData((data) => sender.isDestroyed() || sender.send('data', id, data))
})
ipcMain.on('input', (_, id, data) => ptys[id].write(data))

void app.whenReady().then(() => {
  Menu.setApplicationMenu(null)
  const webPreferences = { nodeIntegration: true, contextIsolation: false, spellcheck: false }
  return new BrowserWindow({ width: 1360, height: 860, webPreferences }).loadFile(`${__dirname}/index.html`)
})
