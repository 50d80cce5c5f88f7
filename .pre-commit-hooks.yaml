- id: stilltrue-impact
  name: notes that this commit touches
  description: List the notes whose anchored code is staged, or changed since --from-ref. Add --exit-code to args to stop the commit.
  entry: stilltrue impact --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
