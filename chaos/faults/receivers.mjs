const MOODS = {
  hang: 'hangs',
  reset: 'resets',
  fail: 'answers 503',
  trickle: 'answers without end, slowly',
  flood: 'answers without end, fast',
}

export const RECEIVER_FAULTS = Object.entries(MOODS).map(([mood, does]) => ({
  name: `receiver: ${does}`,
  weight: 3,
  strike: ({ receiver }, random) => receiver.misbehave(mood, random.between(500, 2000)),
}))
