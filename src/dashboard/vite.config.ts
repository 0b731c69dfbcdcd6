import { defineConfig } from 'vite'

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // The client imports ws only where there is no WebSocket, which is never a browser.
    rolldownOptions: { external: ['ws'], checks: { moduleLevelDirective: false } },
  },
})
