import { defineConfig } from 'vite'

export default defineConfig({
  base: '/playground/',
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/playground',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The editor is one large module, and is loaded from the same machine.
    chunkSizeWarningLimit: 8000,
  },
})
