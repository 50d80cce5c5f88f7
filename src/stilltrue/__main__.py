"""`python -m stilltrue`."""

from stilltrue.cli.main import main

main()
