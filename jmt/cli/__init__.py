"""The commands: each parses arguments, calls the library and prints."""
