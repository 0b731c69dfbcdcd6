import { defineConfig } from 'punctual'

export default defineConfig({
  actions: {
    deploy: { description: 'Deploys the checked-out commit', command: ['./deploy.sh'] },
  },
})
