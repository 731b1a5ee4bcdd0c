"""`python -m seer` runs the command, also where pip's scripts folder is not on PATH."""

import os
import sys

from seer._binary import environment, find_binary

os.execve(find_binary(), ["seer", *sys.argv[1:]], environment())
