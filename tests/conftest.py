"""What every Python test needs."""

import signal

# A job that a script starts in the background ignores SIGINT, and so would the programs under test.
signal.signal(signal.SIGINT, signal.default_int_handler)
