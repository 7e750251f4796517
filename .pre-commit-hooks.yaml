# Each hook checks all boards at every commit, since changing or deleting one file can break the boards that call it.
- id: bglcheck
  name: bglcheck
  description: Check BGL boards and kit manifests.
  entry: bglcheck --only-boards
  language: golang
  pass_filenames: false
  always_run: true
- id: bglcheck-fix
  name: bglcheck --fix
  description: Apply the safe fixes to BGL boards and kit manifests, and check what remains.
  entry: bglcheck --only-boards --fix
  language: golang
  pass_filenames: false
  always_run: true
