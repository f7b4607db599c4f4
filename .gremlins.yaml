# The one place for gremlins' settings. "ttlcheck mutate" takes the operators
# from here. The rest serves stock gremlins: go tool gremlins unleash
unleash:
  # The tests of normalize are in the root package, which takes both of these.
  integration: true
  coverpkg: ./normalize/...
  exclude-files:
    - ^(bench|cmd|docs|e2e|examples|internal|mutants|props)/
  # Its limit is a multiple of the coverage run, which may come from the cache.
  timeout-coefficient: 500
  threshold:
    efficacy: 99.99 # it compares with <=, so 100 would fail a perfect run

mutants:
  arithmetic-base: {enabled: true}
  conditionals-boundary: {enabled: true}
  conditionals-negation: {enabled: true}
  increment-decrement: {enabled: true}
  invert-assignments: {enabled: true}
  invert-bitwise: {enabled: true}
  invert-bwassign: {enabled: true}
  invert-logical: {enabled: true}
  invert-loopctrl: {enabled: true}
  invert-negatives: {enabled: true}
  remove-self-assignments: {enabled: true}
