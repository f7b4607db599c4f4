# Only the TTL rules are on trial here.
mutants:
  arithmetic-base: {enabled: false}
  conditionals-boundary: {enabled: false}
  conditionals-negation: {enabled: false}
  invert-negatives: {enabled: false}
