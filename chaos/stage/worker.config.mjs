import { deliver } from './deliver.mjs'

export default { actions: { 'chaos.remote': deliver } }
