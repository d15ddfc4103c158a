"""Why a run fell short of the optimum."""
