import sys
from pathlib import Path

# As when its scripts are run. It is no package, which would hide the library of that name.
sys.path.append(str(Path(__file__).parents[2] / "packaging"))
