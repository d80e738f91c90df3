"""The `tsuzume` command: one module for each subcommand."""
