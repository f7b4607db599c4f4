package e2e

// VerifyPausing is Verify with a function that runs between each write and its read.
var VerifyPausing = verify
