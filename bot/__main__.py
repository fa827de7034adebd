"""`python -m bot` is the `bluffhouse` command."""

import sys

from bot.cli.main import main

sys.exit(main())
