import { gzipSync } from 'node:zlib'
import { defineConfig } from 'vite'
import { ZONE_DATA } from '../time/zone-data.js'

export default defineConfig({
  logLevel: 'warn',
  // The zones' rules repeat so much that this is a twentieth of their size.
  define: { GZIPPED_ZONE_DATA: JSON.stringify(gzipSync(JSON.stringify(ZONE_DATA), { level: 9 }).toString('base64')) },
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // The client imports ws only where there is no WebSocket, which is never a browser.
    rolldownOptions: { external: ['ws'], checks: { moduleLevelDirective: false } },
  },
})
