#!/usr/bin/env python3
"""Usage: constants.py OWN_HEADER COMPILER_OPTION...

Check that the constants in one of the simulator's headers have the values in the real headers,
which the options include.
"""

import re
import subprocess
import sys
from pathlib import Path

if len(sys.argv) < 3:
    sys.exit(__doc__)
constants = re.findall(r"^    (\w+) = (\d+),$", Path(sys.argv[1]).read_text(), re.MULTILINE)
program = "".join(f'static_assert({name} == {value}, "{name}");\n' for name, value in constants)
command = ["c++", "-w", "-fsyntax-only", *sys.argv[2:], "-xc++", "-"]
agree = constants and subprocess.run(command, input=program, text=True, check=False).returncode == 0
print("ok" if agree else "not ok", "constants_have_the_real_values")
print("1..1")
sys.exit(not agree)
