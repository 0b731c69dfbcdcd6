import { execa } from 'execa'

/** Worker threads and the servers that tests kill run the compiled code, so it must be fresh. */
export async function setup() {
  await execa('npm', ['run', 'build:server'])
}
