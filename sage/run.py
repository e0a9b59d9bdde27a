"""Runs a .sage file under passagemath, which has no `sage file.sage`."""

import os
import sys
from pathlib import Path

import passagemath_schemes
from sage.repl.load import load

os.chdir(Path(__file__).parent)
load(sys.argv[1], vars(passagemath_schemes))
