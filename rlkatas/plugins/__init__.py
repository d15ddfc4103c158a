"""From a plugin's name and parameters to an environment, its table, or an agent."""
