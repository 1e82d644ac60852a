"""`python -m voirdire`. Job processes run this file by its path, which works in an uninstalled checkout too."""

import runpy
from pathlib import Path

if __name__ == "__main__":
    runpy.run_path(str(Path(__file__).with_name("__init__.py")))["register_package"]()

    from voirdire.cli import main

    main()
