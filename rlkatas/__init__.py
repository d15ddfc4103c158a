"""Learn tabular reinforcement learning by writing it, against the exact optimum."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported when first used, which keeps
# scipy, matplotlib and joblib out of the commands that do not need them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
