import { rm } from 'node:fs/promises'
import type { App } from '../services/app.js'
import { issueLocalToken } from '../services/tokens/first-admin.js'
import { createHttpServer } from './http.js'
import { checkAddress, listen } from './listen.js'
import type { Opened } from './opened.js'
import { leaveServerFile, serverFilePath } from './server-file.js'
import type { Settings } from './settings.js'

export async function prepareHttp(app: App, settings: Settings, opened: Opened) {
  const { dataDir } = settings
  await checkAddress(settings)
  const http = await createHttpServer(app, settings)
  opened.add(http.close)
  opened.add(() => app.reader.drain())
  return {
    /** Issues the data folder's token. The result starts to listen. */
    async signIn() {
      // A killed server's file holds the token that is about to be revoked.
      await rm(serverFilePath(dataDir), { force: true })
      const token = await issueLocalToken(app, dataDir)
      return async () => {
        opened.add(http.endWaits)
        const serverFile = { url: await listen(http.server, settings), token }
        opened.add(await leaveServerFile(dataDir, serverFile))
        return serverFile
      }
    },
  }
}
