import { defineConfig } from 'vite'

export default defineConfig({
  base: '/playground/',
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/playground',
    emptyOutDir: true,
    reportCompressedSize: false,
    // React's libraries are full of "use client", which means nothing outside a framework.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    // The editor is one large module, and is loaded from the same machine.
    chunkSizeWarningLimit: 8000,
  },
})
