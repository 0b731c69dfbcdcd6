import { newId } from '../../src/db/ids.js'

// A process's ids never step back by less than a minute, and the file before this one may have left them just ahead.
newId(0)
