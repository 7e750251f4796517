# bglcheck spreads its files over the cores itself, so each hook runs as one process.
- id: bglcheck
  name: bglcheck
  description: Check BGL boards and kit manifests.
  entry: bglcheck --only-boards
  language: golang
  types: [json]
  require_serial: true
- id: bglcheck-fix
  name: bglcheck --fix
  description: Apply the safe fixes to BGL boards and kit manifests, and check what remains.
  entry: bglcheck --only-boards --fix
  language: golang
  types: [json]
  require_serial: true
