"""The built-in modules, a folder for each family. Importing this package registers them."""

import pkgutil
from importlib import import_module

for _file in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_file.name)
