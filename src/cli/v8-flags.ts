import { setFlagsFromString } from 'node:v8'

// By default V8 optimizes each of the embedded database's functions that is at all warm, which doubles the work of a start.
setFlagsFromString('--wasm-tiering-budget=100000000')
// Where memory is plentiful, V8 lets garbage grow to three times what is live before it collects.
setFlagsFromString('--heap-growing-percent=100')
// After one large batch, V8 would put every later run straight into the old heap.
setFlagsFromString('--no-allocation-site-pretenuring')
