import os
import signal

os.environ["VIDSTYLE_OFFLINE"] = "1"
# A shell starts background jobs deaf to Ctrl-C, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
