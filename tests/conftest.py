import os

os.environ["VIDSTYLE_OFFLINE"] = "1"
