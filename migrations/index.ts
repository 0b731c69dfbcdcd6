import type { MigrationObject } from '@mikro-orm/core'
import { Initial } from './0001-initial.js'

export const migrations: MigrationObject[] = [{ name: '0001-initial', class: Initial }]
