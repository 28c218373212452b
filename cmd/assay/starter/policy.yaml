# The pass rate absorbs judge noise. A failed check or critical case fails the run by itself.
pass_rate: 0.9
concurrency: 2 # live calls at once
