import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { defineConfig } from 'punctual'

// Stands for production. A real one would be a host, or a platform's API.
let live = null

export default defineConfig({
  actions: {
    'release.build': ({ commitSha }, { checkoutDir }) => ({
      commit: commitSha.slice(0, 7),
      hasLicense: existsSync(join(checkoutDir, 'LICENSE')),
    }),
    'release.deploy'({ build }, { log }) {
      const previous = live
      live = build
      log(`${live?.commit ?? 'Nothing'} is live`)
      return { previous }
    },
    'release.check'() {
      if (!live.hasLicense) throw Object.assign(new Error('The site has no LICENSE.'), { retryable: false })
    },
  },
})
