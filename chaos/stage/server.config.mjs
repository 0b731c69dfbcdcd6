import { deliver } from './deliver.mjs'

export default { actions: { 'chaos.local': deliver, 'chaos.inputs': async () => [1, 2] } }
