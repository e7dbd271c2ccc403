"""``python -m jmt``."""

from jmt.cli.main import main

main()
