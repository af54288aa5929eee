"""One module for each kind of part. docs/development.md says how to add one."""
