activities:
  - key: count-primes
    schedule:
      every: 1h
    target:
      actionCall:
        action: primes.count
        input:
          below: 1000000
