"""What every part uses: array types, wording, option ranges, atomic files and workers."""
