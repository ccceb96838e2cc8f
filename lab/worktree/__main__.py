import os
import sys

from . import COMMAND, use

use()
os.execv(sys.executable, [*COMMAND, *sys.argv[1:]])
