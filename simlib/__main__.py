"""`python -m simlib`."""

from simlib.cli.main import main

main()
