- id: id3gen-build-check
  name: id3gen build --check
  description: Fail if a model or generated file that id3gen.toml lists is stale.
  entry: id3gen build --check
  language: python
  pass_filenames: false
  always_run: true
